# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What is running on the things that are about to go."""

from typing import Iterable, List

from ..core.commands import require, run
from ..core.files import read_text
from ..core.in_use import processes
from ..core.services import is_active

# One of these stands beside each running container.
CONTAINER_MONITORS = ("containerd-shim", "conmon", "docker-containe")
STOP_SECONDS = 300


def stop_units(units: Iterable[str]) -> List[str]:
    """Returns those that were running."""
    running = [unit for unit in units if is_active(unit)]
    if running:
        require(run(["systemctl", "stop", "--"] + running, STOP_SECONDS))
    return running


def running_containers(own_names: Iterable[str]) -> List[str]:
    """As lines of evidence. A monitor has its container's id on its command line."""
    question = ["container", "inspect", "--format", "{{.Id}}"]
    answers = [run([engine] + question + [name]) for name in own_names for engine in ("docker", "podman")]
    own_ids = [answer.stdout.strip() for answer in answers if answer.ok]
    return [
        name + " runs a container"
        for folder, name in processes()
        if name.startswith(CONTAINER_MONITORS)
        and not any(own in (read_text(folder + "/cmdline") or "") for own in own_ids)
    ]
