# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation that several modules share."""


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
attributes:
  check_mode:
    description: Can predict its changes without making them.
    support: full
"""

    INTERNAL = r"""
options: {}
notes:
  - B(Do not use this module in your own playbooks.) Only this collection's roles call it, and any release may change
    or remove it.
"""

    NO_CHECK_MODE = r"""
options: {}
attributes:
  check_mode:
    description: Can predict its changes without making them.
    support: none
"""

    COMPONENT = r"""
options:
  component:
    description: The component under which the node's ledger lists the change, for C(uninstall).
    type: str
    required: true
"""

    TIMEOUT = r"""
options:
  timeout:
    description: Seconds that the work may take.
    type: int
    default: 3600
"""

    IGNORE_GPUS = r"""
options:
  ignore_gpus:
    description:
      - Cards to leave out, by PCI address or by id, such as V(10de:128b).
      - A console's card that is older than the compute cards is left out anyway.
    type: list
    elements: str
    default: []
"""

    FRAMEWORK_CHECK = r"""
options:
  prefix:
    description: A conda or virtual environment. One of gpufleet's is activated first.
    type: path
  image:
    description: A container image that the engine already has.
    type: str
  container:
    description: A running container of O(image) to compute in, in place of a new one.
    type: str
  engine:
    description: The engine for O(image).
    type: str
    choices: [podman, docker]
    default: podman
  gpus:
    description: Indexes or UUIDs of the GPUs to try; by default all.
    type: list
    elements: str
    default: []
notes:
  - A GPU that someone else is using is left alone and reported as C(busy).
  - An environment that another user can change is run as C(nobody), never as root.
"""
