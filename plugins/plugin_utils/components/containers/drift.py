# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Where the engines and the toolkit differ from what the inventory names."""

from collections.abc import Iterator

from ....module_utils.core.versions import belongs_to
from ...core.settings import version_text
from ...planner.draft import Draft


def differences(draft: Draft) -> Iterator[str]:
    facts, name = draft.node.system.get("containers"), "nvidia_container_toolkit_version"
    if not facts or draft.node.is_control_plane_only:
        return
    have, engine = facts["toolkit"]["version"], draft.settings["container_engine_name"]
    wanted = version_text(name, draft.settings[name], [*draft.catalog.versions("container_toolkits"), have or "0"])
    if wanted != "auto" and not belongs_to(have or "", wanted):
        yield f"{name} is {wanted}, and it has {have or 'none'}"
    elif draft.components_named and not have:
        yield "it has no container toolkit"
    if engine != "auto" and engine not in facts["engines"]:
        yield f"container_engine_name is {engine}, which is not installed"
    elif draft.components_named and not facts["engines"]:
        yield "it has no container engine"
