# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Where a node differs from what its inventory names. `doctor` warns of that, and `verify` fails."""

from collections.abc import Iterator

from ...module_utils.core.findings import finding
from ...module_utils.core.versions import belongs_to
from ..components.cuda import plan as cuda
from ..components.driver import plan as driver
from ..components.driver import release as driver_release
from ..core.settings import version_text
from ..planner.draft import Draft


def check_inventory(draft: Draft) -> None:
    """An upgrade answers for the driver that it has just installed, or gone back to, and for nothing else."""
    if draft.during_upgrade:
        return
    version = draft.node.driver["loaded_version"] or driver.installed_version(draft.node)
    if version and (too_old := driver_release.below_minimum(draft, version)):
        draft.findings.append(too_old.finding)
    absent = [*_driver(draft, version), *_cuda(draft), *_containers(draft), *_others(draft)]
    differs = absent or list(_default_cuda(draft))
    if differs:
        severity = "error" if absent and draft.purpose == "verify" else "warning"
        message = f"The node differs from its inventory: {'; '.join(differs)}."
        draft.findings.append(finding("inventory-drift", message, severity=severity))


def _driver(draft: Draft, version: str | None) -> Iterator[str]:
    """A node with no driver at all has a finding of its own."""
    if not version or not draft.wants("driver"):
        return
    wanted, facts = driver.wanted_version(draft), draft.node.driver
    if wanted != "auto" and not belongs_to(version, wanted):
        yield f"nvidia_driver_version is {wanted}, and it has {version}"
    for name, found in (("flavor", facts["flavor"]), ("method", facts["install_method"])):
        if found and draft.settings[f"nvidia_driver_{name}"] not in ("auto", found):
            yield f"nvidia_driver_{name} is {draft.settings[f'nvidia_driver_{name}']}, and it has {found}"


def _cuda(draft: Draft) -> Iterator[str]:
    if not draft.wants("cuda"):
        return
    named = [("cuda_extra_versions", value) for value in draft.settings["cuda_extra_versions"]]
    for name, value in [("cuda_version", draft.settings["cuda_version"]), *named]:
        wanted = cuda.cuda_version_text(draft, name, value)
        if wanted != "auto" and not cuda.installed(draft, wanted):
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


def _default_cuda(draft: Draft) -> Iterator[str]:
    planned = draft.plan["cuda"]
    if planned and draft.settings["cuda_version"] != "auto" and planned["path"] != draft.node.cuda["default_path"]:
        yield f"cuda_version is {planned['version']}, and its default is {draft.node.cuda['default'] or 'none'}"


def _containers(draft: Draft) -> Iterator[str]:
    facts, name = draft.node.system.get("containers"), "nvidia_container_toolkit_version"
    if not facts or not draft.wants("containers") or draft.node.is_control_plane_only:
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


def _others(draft: Draft) -> Iterator[str]:
    """No default switches these on."""
    plan, node = draft.plan, draft.node
    if draft.wants("kubernetes") and "kubernetes" not in node.schedulers:
        yield "it is no member of a Kubernetes cluster"
    if plan["openmpi"] and plan["openmpi"]["build"]["missing"]:
        yield f"Open MPI {plan['openmpi']['version']} is not installed as it is asked for"
    for environment in plan["environments"]:
        if environment["build"]["missing"]:
            yield f"the environment {environment['name']} is not installed as it is asked for"
        elif environment["horovod"] and environment["horovod"]["build"]["missing"]:
            yield f"the environment {environment['name']} lacks the Horovod that is asked for"
    if draft.wants("jupyter") and not node.is_ours("jupyter"):
        yield "it has no Jupyter service"
