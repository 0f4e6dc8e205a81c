# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""With gpufleet_bundle: whether the bundle holds, unchanged, all that the plan needs."""

from collections.abc import Iterator

from ...module_utils.core.findings import finding
from ...module_utils.sources.manager import is_file
from ..components import ALL
from ..core.purpose import Purpose
from ..planner.draft import Draft
from ..sources.addresses import package_artifact
from ..sources.bundle import Bundle, platform_key, public_url
from ..sources.products import IN_BUNDLE


def check_bundle(draft: Draft) -> None:
    if not (draft.settings["gpufleet_bundle"] or "").strip() or draft.purpose not in (Purpose.SITE, Purpose.UPGRADE):
        return
    bundle = Bundle(draft.settings["gpufleet_bundle"])
    faults: dict[str | None, list[str]] = {"missing": [], "changed": [], None: []}
    for what, name in _needed(draft, bundle):
        faults[bundle.fault(name) if name else "missing"].append(name or what)
    if missing := faults["missing"]:
        message = f"The bundle {bundle.folder} lacks {len(missing)} of the things that this node needs."
        draft.findings.append(finding("bundle-incomplete", message, missing, severity="error"))
    if changed := faults["changed"]:
        message = f"{len(changed)} of the files in {bundle.folder} differ from its manifest."
        draft.findings.append(finding("bundle-changed", message, changed, severity="error"))


def _needed(draft: Draft, bundle: Bundle) -> Iterator[tuple[str, str | None]]:
    """Each thing that the plan needs, with its file if the manifest lists one."""
    plan, key = draft.plan, platform_key(draft.plan["platform"])
    packages = [name for name in plan["packages"] if not is_file(name)]
    for artifact in plan["artifacts"] + [file for name in packages if (file := package_artifact(name))]:
        yield f"file {artifact['name']}", bundle.artifact_name(artifact)
    for reference in plan["images"]:
        yield f"image {reference}", bundle.image_name(reference, draft.node.architecture)
    for name in packages:
        if public_url(name) not in bundle.manifest["packages"].get(key, ()):
            yield f"package {name} for {key}", None
    folders = ([f"packages/{key}"] if packages else []) + ([IN_BUNDLE] if ALL.builds(plan) else [])
    for name in [name for folder in folders for name in bundle.under(folder)]:
        yield name, name
