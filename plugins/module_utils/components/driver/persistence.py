# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Ubuntu's packages start the persistence daemon with persistence switched off. A drop-in switches it on."""

import re
from typing import Optional

from ...core.changes import Changes
from ...core.commands import run
from ...system.host import Host
from ...system.machine import UNIT_FOLDERS

UNIT = "nvidia-persistenced.service"
DROP_IN = "/etc/systemd/system/{0}.d/gpufleet.conf".format(UNIT)
OFF, ON = "--no-persistence-mode", "--persistence-mode"


def drop_in(host: Host) -> Optional[str]:
    """The unit's own command with that one flag changed, unless the site has given it a command of its own."""
    units = ["{0}/systemd/system/{1}".format(folder, UNIT) for folder in UNIT_FOLDERS]
    unit = next(filter(host.exists, units), None)
    sites = [path for path in host.glob("/etc/systemd/system/{0}.d/*.conf".format(UNIT)) if path != DROP_IN]
    command = unit and re.search(r"^ExecStart=.*{0}.*".format(OFF), host.read(unit) or "", re.M)
    if not command or any(re.search(r"^ExecStart=", host.read(path) or "", re.M) for path in sites):
        return None
    return "# Managed by gpufleet.\n[Service]\nExecStart=\n{0}\n".format(command.group().replace(OFF, ON))


def is_overruled(host: Host) -> bool:
    return drop_in(host) not in (None, host.read(DROP_IN))


def keep(wanted: bool, changes: Changes) -> bool:
    """Says whether the drop-in changed."""
    text = drop_in(Host()) if wanted else None
    return changes.write(DROP_IN, text) if text else changes.remove(DROP_IN)


def switch_on_now() -> None:
    """For a daemon that runs already. Restarting it would need a reload of systemd, which can harm containers."""
    run(["nvidia-smi", "-pm", "1"], 300)
