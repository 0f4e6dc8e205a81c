# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Changes that no job may see. upgrade drains the node for them, and site makes them only on a node that is empty."""

from ...module_utils.core.findings import finding
from ..core.purpose import Purpose
from .draft import Draft


def require(draft: Draft, change: str) -> None:
    node = draft.node
    draft.plan["needs_idle"].append(change)
    if draft.purpose not in (Purpose.SITE, Purpose.DOCTOR):
        return
    if node.schedulers and not draft.drained:
        message = f"To {change}, the GPUs have to be idle, and the node is a {node.schedulers[0].title()} member."
        draft.findings.append(finding("upgrade-required", message, severity="error"))
    elif node.gpu_users:
        fix = "Run gpufleet.stack.upgrade, which waits for them; or end them and run again."
        message = f"To {change}, the GPUs have to be idle, and processes are using them."
        draft.findings.append(finding("gpu-in-use", message, node.gpu_users, fix, "error"))
