# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Undoing components from the node's ledger. The ledger forgets them last, so an interrupted run finishes next time."""

import glob
import os
import pwd
from typing import Any, Dict, List, Optional

from ..components.driver import loading, runfile
from ..components.gpu_settings import install as gpu_settings
from ..components.health import install as watch
from ..components.horovod import ssh_trust
from ..components.jupyter import service as jupyter
from ..core import services
from ..core.changes import Changes
from ..core.commands import require, run, which
from ..core.deleting import delete, is_within, remove_if_empty
from ..core.findings import Finding, Problem, finding
from ..core.in_use import refuse_if_used
from ..core.ledger import CACHE_DIR, Ledger
from ..sources.engines import Store
from ..sources.enrol import forget_metadata
from ..sources.manager import Manager
from ..sources.registry import parse_image
from ..sources.transactions import manager_for
from ..system import boot
from ..system.processes import DAEMONS
from . import activity, packages
from .folders import Folders
from .restore import Restorer, check_trees

INSTALLER_LEFTOVERS = [
    "/etc/modprobe.d/nvidia-installer-disable-nouveau.conf",
    "/usr/lib/modprobe.d/nvidia-installer-disable-nouveau.conf",
]
# An engine that stays must stop using a runtime that goes.
ENGINE_SETTINGS = {
    "/etc/docker": "docker.service",
    "/etc/containerd": "containerd.service",
    "/etc/crio": "crio.service",
}
DRIVER_PACKAGES = ("*nvidia*", "cuda-drivers*", "libcuda*")
TIMEOUT = 1800


class Uninstall:
    def __init__(self, params: Dict[str, Any], ledger: Ledger) -> None:
        self.params, self.ledger = params, ledger
        everything = ledger.components()
        self.entries = {name: everything[name] for name in params["components"] if name in everything}
        self.staying = [name for name in everything if name not in self.entries and name != "kernel"]
        self.folders = Folders(self.listed("trees"), bool(self.entries) and not self.staying, ledger)
        self.findings: List[Finding] = []
        self.driver = loading.observe() if "driver" in self.entries else None

    def listed(self, section: str) -> List[str]:
        return list(dict.fromkeys(name for entry in self.entries.values() for name in entry.get(section, ())))

    def summary(self) -> Dict[str, Any]:
        """What would go. Made before the work, which changes the answer."""
        restorer = Restorer(self.ledger)
        files = [
            path
            for component, entry in self.entries.items()
            for path in entry.get("files", ())
            if path not in self.params["keep_files"] and not restorer.is_replaced(component, entry, path)
        ]
        going = {section: self.listed(section) for section in ("units", "images", "packages", "users")}
        going.update(files=files, runfiles=self.listed("runfiles") if self._owns_runfile() else [])
        going["files"] += list(filter(os.path.exists, INSTALLER_LEFTOVERS)) if going["runfiles"] else []
        going["files"] += self._ledger_files() if self.entries and not self.staying else []
        lines = ["{0}: {1}".format(section, name) for section, names in going.items() for name in names]
        shown = "".join(line + "\n" for line in lines + self.folders.describe(files))
        return {"changed": bool(self.entries), "components": list(self.entries), "diff": {"prepared": shown}}

    def refuse_if_busy(self) -> None:
        check_trees(self.listed("trees"))
        refuse_if_used(self.folders.losing_files(), self.listed("units"))
        own = [jupyter.NAME] if "jupyter" in self.entries else []
        running = activity.running_containers(own) if "containers" in self.entries else []
        if running:
            raise Problem("node-busy", "Processes are using what would be removed.", running)
        needing = ["The service {0}".format(unit) for unit in services.dependants(self._our_units())]
        if self._owns_driver():
            needing += ["The module {0}".format(name) for name in loading.guest_modules()]
        if needing:
            message = "What would be removed is needed by something that runs."
            raise Problem("node-busy", message, needing, "Stop or unload what the evidence names, and run again.")

    def _our_units(self) -> List[str]:
        """Less those that the site has replaced with its own; with the driver, whatever daemons it has."""
        restorer, daemons = Restorer(self.ledger), [name + ".service" for name in DAEMONS]
        theirs = {
            os.path.basename(path)
            for component, entry in self.entries.items()
            for path in entry.get("files", ())
            if os.path.dirname(path) == "/etc/systemd/system" and restorer.is_replaced(component, entry, path)
        }
        return [unit for unit in self.listed("units") if unit not in theirs] + (daemons if self._owns_driver() else [])

    def apply(self) -> None:
        manager = manager_for(self.params["manager"])
        if self.listed("packages") or self.listed("holds"):
            manager.wait_for_lock(self.params["lock_timeout"])
        self._stop()
        if "horovod" in self.entries:
            ssh_trust.withdraw_recorded(Changes("horovod", False, self.ledger))
        if "health" in self.entries:
            watch.withdraw()
        self._remove_images()
        self._remove_runfile()
        self._restore_files()
        self.findings += self.folders.remove()
        self._remove_packages(manager)
        self._remove_users()
        self._settle()
        self._forget()

    def _owns_runfile(self) -> bool:
        facts = self.driver
        return facts is not None and facts["runfile_version"] in self.listed("runfiles")

    def _owns_driver(self) -> bool:
        packaged = set(self.driver["packages"] if self.driver else ()) & set(self.listed("packages"))
        return self._owns_runfile() or bool(packaged)

    def _stop(self) -> None:
        """The last point at which a refusal leaves the node as it was. Only trying shows whether the driver unloads."""
        self.refuse_if_busy()
        if "gpu_settings" in self.entries:
            gpu_settings.withdraw()
        if self._owns_driver():
            loading.unload_or_refuse(loading.observe())
            loading.forget_suspended()
        activity.stop_units(self._our_units())

    def _remove_images(self) -> None:
        for item in self.listed("images"):
            engine, reference = item.split(" ", 1)
            if not Store(engine).remove(parse_image(reference)):
                self._kept("The image {0} stays, because a container of {1} uses it.".format(reference, engine))

    def _remove_runfile(self) -> None:
        if self._owns_runfile():
            runfile.uninstall(False, TIMEOUT)
        found = self.driver and self.driver["install_method"]
        if found in ("runfile", "package", "mixed") and not self._owns_driver():
            self._kept("The driver stays, because gpufleet did not install it.")
        elif self.listed("runfiles") and found != "package":
            self._check_runfile_is_gone()

    def _check_runfile_is_gone(self) -> None:
        """nvidia-uninstall exits 0 whatever happened."""
        for version in self.listed("runfiles"):
            if os.path.isdir("/var/lib/dkms/nvidia/" + version):
                run(["dkms", "remove", "-m", "nvidia", "-v", version, "--all"], TIMEOUT)
        facts = loading.observe()
        left = [facts[key] for key in ("library_version", "on_disk_version")] + [
            d["version"] for d in facts["dkms"] or ()
        ]
        if facts["install_method"] != "package" and set(left) & set(self.listed("runfiles")):
            evidence = ["{0}: {1}".format(key, facts[key]) for key in ("library_version", "on_disk_version", "dkms")]
            raise Problem("uninstall-failed", "nvidia-uninstall left parts of the driver behind.", evidence)
        for path in INSTALLER_LEFTOVERS:
            delete(path)

    def _restore_files(self) -> None:
        restorer = Restorer(self.ledger)
        for component, entry in self.entries.items():
            for path in sorted(entry.get("files", ())):
                if path in self.params["keep_files"] and os.path.exists(path):
                    self._kept("{0} stays: a signing key is enrolled at the console, and serves again.".format(path))
                elif not any(is_within(path, tree) for tree in self.folders.whole):
                    restorer.restore(component, entry, path)
        self.findings += restorer.findings

    def _remove_packages(self, manager: Manager) -> None:
        holds = sorted(set(self.listed("holds")) & manager.held())
        if holds:
            manager.set_held(holds, False)
        if self.listed("packages"):
            manager.finish_interrupted()
        ours = set(self.listed("packages")) & manager.known()
        shared = packages.matching(ours, packages.KERNELS) | manager.held()
        if self.staying:
            shared |= packages.matching(ours, self.params["shared_packages"])
        if self._has_other_dkms_modules():
            shared |= set(self.entries["driver"].get("packages", ())) - packages.matching(ours, DRIVER_PACKAGES)
        going = packages.removable(manager, ours - shared)
        if going:
            packages.remove(manager, going)
        kept = sorted(ours - set(going))
        if kept and self.staying:
            self.ledger.add(self.staying[0], "packages", kept)
        if kept:
            self._kept("{0} packages stay, because other software needs them.".format(len(kept)), [", ".join(kept)])
        for name in self.listed("rpm_keys"):
            run(["rpm", "-e", "--allmatches", name])

    def _has_other_dkms_modules(self) -> bool:
        """They need the compiler and the headers at each kernel update, and no package says so."""
        names = {path.split("/")[4] for path in glob.glob("/var/lib/dkms/*/*/source")}
        others = {name for name in names if not name.startswith("nvidia") or not self._owns_driver()}
        return "driver" in self.entries and bool(others)

    def _remove_users(self) -> None:
        """Their home folders stay."""
        for name in set(self.listed("users")) & {user.pw_name for user in pwd.getpwall()}:
            require(run(["userdel", "--", name]))

    def _settle(self) -> None:
        paths = self.listed("files") + self.listed("trees")
        if self.listed("units") or self.listed("packages") or any("/systemd/" in path for path in paths):
            require(run(["systemctl", "daemon-reload"], activity.STOP_SECONDS))
            run(["systemctl", "reset-failed", "--"] + (self.listed("units") or ["gpufleet-*"]))
        for folder, unit in ENGINE_SETTINGS.items():
            if (
                "containers" in self.entries
                and any(is_within(path, folder) for path in paths)
                and services.is_active(unit)
            ):
                require(run(["systemctl", "restart", unit], activity.STOP_SECONDS), "uninstall-failed")
        for path in paths:
            if path.startswith("/etc/yum.repos.d/gpufleet-"):
                forget_metadata(os.path.basename(path)[: -len(".repo")])
        require(run(["ldconfig"], TIMEOUT))
        if self.driver is not None and (which("update-initramfs") or which("dracut")):
            for release in filter(boot.initramfs_of, boot.current_and_newer_kernels()):
                boot.rebuild_initramfs(release)

    def _forget(self) -> None:
        folders = self.listed("folders")
        remove_if_empty(folders)
        for component in self.entries:
            self.ledger.forget(component)
        if self.staying:
            self.ledger.add(self.staying[0], "folders", filter(os.path.isdir, folders))
            return
        for path in self._ledger_files():
            delete(path)
        remove_if_empty([CACHE_DIR, self.ledger.folder, "/opt/gpufleet"])

    def _ledger_files(self) -> List[str]:
        if set(self.ledger.components()) - set(self.entries):
            return []
        names = ["ledger.json", "originals", "written", "ledger.lock", "engines.lock", "unpack.lock"]
        return [path for path in (os.path.join(self.ledger.folder, name) for name in names) if os.path.exists(path)]

    def _kept(self, message: str, evidence: Optional[List[str]] = None) -> None:
        self.findings.append(finding("uninstall-kept", message, evidence or ()))
