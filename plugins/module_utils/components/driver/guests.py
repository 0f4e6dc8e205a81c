# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Other products' modules on the driver. They are compiled against its symbols, which a new release changes."""

import glob
import os

from ...core.commands import run
from ...core.deleting import delete
from ...system.boot import running_kernel
from ...system.dkms import TREE

BUILD_SECONDS = 1800


def rebuild(module: str) -> bool:
    """Compile it again if DKMS owns it, and say whether that worked."""
    kernel = running_kernel()
    pattern = "{0}/*/*/{1}/*/module/{2}.ko*".format(TREE, glob.escape(kernel), module.replace("_", "[-_]"))
    built = [path for path in glob.glob(pattern) if not path.split(os.sep)[-5].startswith("kernel-")]
    if not built:
        return False
    name, version = max(built, key=os.path.getmtime).split(os.sep)[-6:-4]
    folder = os.path.join(TREE, name, version, kernel)
    # An old DKMS cannot force a build. The former one is kept, for a rollback needs it if this one fails.
    aside = os.path.join(TREE, name, version, "before-gpufleet")
    delete(aside)
    os.rename(folder, aside)
    which = ["-m", name, "-v", version, "-k", kernel]
    if not run(["dkms", "build"] + which, BUILD_SECONDS).ok:
        delete(folder)
        os.rename(aside, folder)
        return False
    delete(aside)
    return run(["dkms", "install", "--force"] + which, BUILD_SECONDS).ok
