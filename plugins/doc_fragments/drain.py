# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Documentation that the modules which take a node out of service share."""


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  timeout:
    description: Seconds that the controller waits for jobs.
    type: int
    default: 3600
  kill_jobs:
    description: When time is up, end the jobs instead of failing.
    type: bool
    default: false
"""

    STATE = r"""
options:
  state:
    description:
      - Out of service, or back in it. A node that someone else drained stays drained.
      - V(checked) changes nothing, and fails unless the node is out of service.
      - V(looked) changes nothing, and returns C(jobs) and C(in_service).
    type: str
    required: true
    choices:
      - drained
      - resumed
      - checked
      - looked
"""
