# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans an environment with PyTorch or JAX. Their wheels bring their own CUDA, so they need only a driver."""

import re
from typing import cast

from ....module_utils.builds.layout import OWN_LIBRARIES
from ....module_utils.components.environments.frameworks import FRAMEWORKS
from ....module_utils.core.findings import Problem
from ....module_utils.core.versions import at_least, belongs_to, leading, version_key
from ...core.settings import version_text
from ...planner.draft import Draft
from . import teams, variants
from .entries import Entry
from .plan import order_for
from .sections import Chosen, Environment
from .variants import Machine, Variant

PYTHONS = [f"3.{minor}" for minor in range(3, 21)]
# An upper estimate: PyTorch 2.14 with CUDA 13 takes 5.3 GiB, and the node that builds also holds its wheels.
ENVIRONMENT_MIB = 9000
# They have compiled code too, so they come from the variant's index.
COMPANIONS = ("torchvision", "torchaudio")


def describe(draft: Draft, entry: Entry, environment: Environment) -> None:
    framework = environment["framework"]
    for key in ("cuda", "cudnn", "nccl", "horovod"):
        if entry.get(key):
            message = f"The environment {entry['name']} has {key}, which is only for TensorFlow."
            raise Problem("setting-invalid", message, fix=f"Take it out. With {framework}, variant chooses the CUDA.")
    python = _python(entry)
    machine = Machine.of(draft.node, draft.catalog, (draft.plan["driver"] or {}).get("version"))
    version, variant, python = _choose(draft, entry, framework, machine, python)
    cast(dict[str, Chosen], environment)[framework] = Chosen(version=version, variant=variant.name)
    environment.update({"python": python, "title": f"{FRAMEWORKS[framework].title} {version} ({variant.name})"})
    packages = list(entry.get("packages") or ())
    inputs = {
        "requirements": [variant.requirement(version), "numpy", *packages],
        "constraints": [FRAMEWORKS[framework].module + variant.pin(version), *variant.limits(draft.catalog, machine)],
        "variant": variant.name,
    }
    order = environment["build"] = order_for(draft, environment, inputs, ENVIRONMENT_MIB)
    environment["library_path"].append(f"{environment['prefix']}/{OWN_LIBRARIES}")
    if order["missing"] and variant.has_own_index:
        companions = [item for item in packages if re.split(r"[^\w.-]", item.strip().lower())[0] in COMPANIONS]
        order["options"]["variant_index"] = variants.index_of(variant, draft.settings["pytorch_index_url"])
        order["options"]["of_variant"] = [variant.requirement(version), *companions]
    if framework == "pytorch" and (interface := draft.settings["pytorch_interface"]):
        teams.require_interface(draft.node.system["training"]["interfaces"], interface)
        # The equals sign makes NCCL match the whole name.
        environment["variables"] = {"NCCL_SOCKET_IFNAME": f"={interface}", "GLOO_SOCKET_IFNAME": interface}


def _python(entry: Entry) -> str | None:
    if not entry.get("python"):
        return None
    python = version_text(f"python of {entry['name']}", entry["python"], PYTHONS)
    if not re.fullmatch(r"3\.\d+(\.\d+)?", python):
        raise Problem("setting-invalid", f"python of {entry['name']} is {python!r}, which is no version such as 3.12.")
    return python


def _choose(
    draft: Draft, entry: Entry, framework: str, machine: Machine, python: str | None
) -> tuple[str, Variant, str]:
    """The version, its variant and the Python. What the environment has stays, for as long as it fits."""
    catalog, title = draft.catalog, FRAMEWORKS[framework].title
    typed = version_text(f"{framework} of {entry['name']}", entry[framework], catalog.versions(framework))
    wanted, _plus, local = typed.lower().partition("+")
    name = str(entry.get("variant") or local or "auto").strip().lower()
    exact = bool(re.fullmatch(r"\d+\.\d+(\.\d+)+", wanted))
    series = leading(wanted, 2) if exact else wanted
    named = [item for item in variants.known(catalog, framework) if wanted == "auto" or belongs_to(item.series, series)]
    named = [item for item in named if not exact or at_least(wanted, item.facts.get("first", series))]
    if not named:
        raise Problem(
            "version-unknown", f"{title} {typed} is not in the catalog.", [", ".join(catalog.versions(framework))]
        )
    asked = [item for item in named if name in ("auto", item.name)]
    if not asked:
        others = ", ".join(sorted({item.name for item in named}))
        raise Problem("version-unknown", f"{title} {wanted} has no variant {name} in the catalog, only {others}.")
    usable = [item for item in asked if not variants.objection(catalog, item, machine, python)]
    if not usable:
        raise _refusal(draft, entry, asked, machine, python)
    kept = [(item, its) for item in usable if (its := _python_in_use(draft, entry["name"], item))]
    best, usual = kept[0] if kept else (usable[0], _usual_python(usable[0]))
    return wanted if exact else best.series, best, python or usual


def _python_in_use(draft: Draft, name: str, variant: Variant) -> str | None:
    """None unless the node's environment of that name has this variant."""
    ours = [found for found in draft.node.system["training"]["environments"] if found["name"] == name]
    for build in (build for found in ours for build in found.get("builds", ())):
        same = (build["framework"], build["cuda"]) == (variant.framework, variant.facts["cuda"])
        if same and belongs_to(build["version"], variant.series):
            return build["python"]
    return None


def _usual_python(variant: Variant) -> str:
    """Not the newest, which is often experimental, and which other packages have no wheels for yet."""
    oldest, newest = variant.facts["python"]
    return f"3.{max(version_key(newest)[1] - 1, version_key(oldest)[1])}"


def _refusal(draft: Draft, entry: Entry, asked: list[Variant], machine: Machine, python: str | None) -> Problem:
    framework = asked[0].framework
    reasons = [(item, why) for item in asked if (why := variants.objection(draft.catalog, item, machine, python))]
    # A variant that has code for the GPUs says more than one that has none.
    variant, (kind, clause) = min(reasons, key=lambda reason: reason[1][0] == variants.NOT_COVERED)
    evidence = [f"{item} {why[1]}" for item, why in reasons[:8]]
    options = variants.fitting(draft.catalog, framework, machine, python)
    free = options or variants.fitting(draft.catalog, framework, machine, None)
    if not free:
        fix = "Choose a newer driver." if kind == variants.OLD_DRIVER else "Leave the environment out for this node."
        return Problem(kind, f"{variant} {clause}. No release in the catalog fits.", evidence, fix)
    unset = ["variant"] * bool(entry.get("variant")) + ["python"] * (not options)
    fix = f'For the environment {entry["name"]}, set {framework} to "{free[0].series}" or auto'
    fix += f", and leave {' and '.join(unset)} unset." if unset else "."
    return Problem(kind, f"{variant} {clause}. The newest that fits is {free[0]}.", evidence, fix)
