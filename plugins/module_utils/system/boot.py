# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the next boot loads: the initramfs, and which kernel."""

import glob
import os
import re
from typing import Iterable, List, Optional

from ..core.changes import Changes
from ..core.commands import require, run, which
from ..core.files import read_text
from ..core.findings import Problem

GRUB_MENU = "/boot/grub/grub.cfg"
GRUB_CHOICE = "/etc/default/grub.d/gpufleet-kernel.cfg"
GRUB_BLOCKS = "/boot/grub*/grubenv"
UNWRITABLE = ("diskfilter", "lvm", "btrfs", "zfs")
TIMEOUT = 1800


def running_kernel() -> str:
    return os.uname().release


def current_and_newer_kernels() -> List[str]:
    """The kernels that this boot runs or the next one may."""
    installed = [path[len("/boot/vmlinuz-") :] for path in glob.glob("/boot/vmlinuz-*")]
    newer = [release for release in installed if _numbers(release) > _numbers(running_kernel())]
    return [running_kernel()] + sorted(newer, key=_numbers)


def kernels_to_build_for() -> List[str]:
    running, *newer = current_and_newer_kernels()
    return [running] + [release for release in newer if os.path.exists("/lib/modules/{0}/build".format(release))]


def _numbers(release: str) -> List[int]:
    return [int(number) for number in re.findall(r"\d+", release)]


def initramfs_of(release: str) -> Optional[str]:
    names = ("/boot/initrd.img-" + release, "/boot/initramfs-{0}.img".format(release))
    return next((path for path in names if os.path.exists(path)), None)


def stale_initramfs(releases: Iterable[str], sources: Iterable[str]) -> List[str]:
    """The kernels whose image is older than one of the files that belong in it."""
    newest = max([os.stat(path).st_mtime for path in sources if os.path.exists(path)], default=0)
    images = {release: initramfs_of(release) for release in releases}
    return [release for release, image in images.items() if image and os.stat(image).st_mtime < newest]


def rebuild_initramfs(release: str) -> None:
    """Both tools write beside the old image and rename, so a failure leaves the node bootable."""
    if which("update-initramfs"):
        argv = ["update-initramfs", "-u", "-k", release]
    else:
        argv = ["dracut", "--force", initramfs_of(release) or "", release]
    require(run(argv, TIMEOUT), message="The initramfs of {0} could not be rebuilt.".format(release))


def grub_entry(menu: str, release: str) -> Optional[str]:
    """The id by which GRUB knows a kernel, behind its submenu's if it is in one."""
    submenu = ""
    for line in menu.splitlines():
        found = re.match(r"(\s*)(submenu|menuentry) .*\$menuentry_id_option '([^']+)'", line)
        if found and found.group(2) == "submenu":
            submenu = found.group(3) + ">"
        elif found and found.group(3).startswith("gnulinux-{0}-advanced".format(release)):
            return (submenu if found.group(1) else "") + found.group(3)
    return None


def require_fallback() -> None:
    """GRUB forgets a one-time entry by writing to its own block, which it cannot do on every kind of disk."""
    probe, blocks = which("grub2-probe") or which("grub-probe"), glob.glob(GRUB_BLOCKS) or glob.glob("/boot/grub*")
    for target in ("abstraction", "fs") if probe and blocks else ():
        found = set(run([probe or "", "--target=" + target, blocks[0]]).stdout.split()) & set(UNWRITABLE)
        if found:
            message = "GRUB cannot write to {0}, so a new kernel that hangs would come back at every reset."
            raise Problem("boot-without-fallback", message.format(blocks[0]), ["It is on " + ", ".join(sorted(found))])


def boot_once(release: str) -> None:
    """If that kernel does not come up, a reset boots the default one again."""
    if which("grubby"):
        # Where entries have an id, GRUB may put others before them, and so count otherwise than grubby does.
        said = run(["grubby", "--info", "/boot/vmlinuz-" + release]).stdout
        entry = re.search(r'^id="?([^"\n]+)', said, re.M) or re.search(r"^index=(\d+)", said, re.M)
        argv = ["grub2-reboot", entry.group(1) if entry else ""]
    else:
        argv = ["grub-reboot", grub_entry(read_text(GRUB_MENU) or "", release) or ""]
    if not argv[1]:
        raise Problem("boot-entry-missing", "GRUB has no entry for kernel {0}.".format(release))
    require(run(argv), "boot-entry-missing")


def forget_once(check_mode: bool) -> bool:
    """Says whether a one-time entry was still set."""
    blocks = [path for path in glob.glob(GRUB_BLOCKS) if re.search(r"^next_entry=.", read_text(path) or "", re.M)]
    for path in () if check_mode else blocks:
        require(run([which("grub2-editenv") or "grub-editenv", path, "unset", "next_entry"]), "boot-entry-missing")
    return bool(blocks)


def follow_newest(release: str, changes: Changes) -> bool:
    """Drop our choice if GRUB then boots this kernel by itself, so that it also boots those that come later."""
    if which("grubby") or not os.path.exists(GRUB_CHOICE) or changes.check_mode:
        return make_default(release, changes)
    changes.remove(GRUB_CHOICE)
    require(run(["update-grub"], TIMEOUT), "boot-entry-missing")
    menu = read_text(GRUB_MENU) or ""
    first = re.search(r"'gnulinux-(\S+?)-advanced-", menu)
    if not (first and first.group(1) == release and 'set default="0"' in menu):
        make_default(release, changes)
    return True


def make_default(release: str, changes: Changes) -> bool:
    if which("grubby"):
        image = "/boot/vmlinuz-" + release
        if run(["grubby", "--default-kernel"]).stdout.strip() == image:
            return False
        if not changes.check_mode:
            require(run(["grubby", "--set-default", image]), "boot-entry-missing")
        return True
    entry = grub_entry(read_text(GRUB_MENU) or "", release)
    if not entry:
        if changes.check_mode:
            return True
        raise Problem("boot-entry-missing", "{0} has no entry for kernel {1}.".format(GRUB_MENU, release))
    changed = changes.write(GRUB_CHOICE, "GRUB_DEFAULT='{0}'\n".format(entry))
    if 'set default="{0}"'.format(entry) in (read_text(GRUB_MENU) or ""):
        return changed
    if not changes.check_mode:
        require(run(["update-grub"], TIMEOUT), "boot-entry-missing")
    return True
