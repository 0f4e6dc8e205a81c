# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans the training stack: Open MPI, the environments with their Horovod, and Jupyter."""

from ...module_utils.core.findings import Problem
from ..components.environments.plan import plan_environments
from ..components.horovod.plan import check_user
from ..components.jupyter import plan_jupyter
from ..components.openmpi import plan_openmpi
from ..planner.draft import Draft


def plan_training(draft: Draft) -> None:
    if draft.wants("openmpi", "tensorflow") and not draft.node.system.get("training"):
        raise Problem("node-unreadable", "The node's environments and MPI could not be read.")
    if draft.wants("horovod"):
        check_user(draft)
    if draft.wants("openmpi"):
        plan_openmpi(draft)
    if draft.wants("tensorflow"):
        plan_environments(draft)
    if draft.wants("jupyter"):
        plan_jupyter(draft)
