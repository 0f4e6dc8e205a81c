# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Where the toolkits and libraries differ from what the inventory names."""

from collections.abc import Iterator

from ....module_utils.core.versions import belongs_to
from ...core.settings import version_text
from ...planner.draft import Draft
from .plan import cuda_version_text, installed


def differences(draft: Draft) -> Iterator[str]:
    named = [("cuda_extra_versions", value) for value in draft.settings["cuda_extra_versions"]]
    for name, value in [("cuda_version", draft.settings["cuda_version"]), *named]:
        wanted = cuda_version_text(draft, name, value)
        if wanted != "auto" and not installed(draft, wanted):
            yield f"{name} names {wanted}, which is not installed"
        elif draft.components_named and not draft.node.cuda["toolkits"]:
            yield "it has no CUDA toolkit"
    for library in ("cudnn", "nccl"):
        name = f"cuda_{library}_version"
        wanted = draft.settings[name] and version_text(name, draft.settings[name], draft.catalog.versions(library))
        prefix = f"/opt/gpufleet/{library}-"
        ours = [path.removeprefix(prefix).replace("-", "+") for path in draft.node.cuda["libraries"] if prefix in path]
        found = list(filter(None, [draft.node.cuda[library], *ours]))
        if wanted and not any(wanted == "auto" or belongs_to(v, wanted) or belongs_to(wanted, v) for v in found):
            yield f"{name} names {wanted}, which is not installed"


def other_default(draft: Draft) -> Iterator[str]:
    planned = draft.plan["cuda"]
    if planned and draft.settings["cuda_version"] != "auto" and planned["path"] != draft.node.cuda["default_path"]:
        yield f"cuda_version is {planned['version']}, and its default is {draft.node.cuda['default'] or 'none'}"
