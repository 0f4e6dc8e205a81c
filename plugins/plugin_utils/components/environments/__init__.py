# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Conda environments with a framework. The three components differ only in how they choose what goes in."""

import functools
from collections.abc import Iterator
from dataclasses import replace

from ....module_utils.builds.order import Order
from ....module_utils.core.findings import Finding
from ...planner.component import Component, always
from ...planner.draft import Draft
from ..containers.engines import CLI
from . import entries, plan, self_contained, tensorflow, tensorflow_rules, usability
from .sections import Environment, Work

SHARED_SECTIONS = {
    "environments": list[Environment],
    "missing_environments": list[Order],
    "missing_wheels": list[Order],
}


def _component(framework: str, role: str, describe: plan.Describe) -> Component:
    def differences(draft: Draft) -> Iterator[str]:
        for environment in draft.plan["environments"]:
            if environment["framework"] == framework and environment["build"]["missing"]:
                yield f"the environment {environment['name']} is not installed as it is asked for"

    return Component(
        name=framework,
        roles=(role,),
        sections={**SHARED_SECTIONS, framework: Work | None},
        needs=always("driver"),
        after=("driver",),
        facts=("training",),
        gate=functools.partial(entries.note_unmade, framework=framework),
        plan=functools.partial(plan.plan_environments, framework=framework, describe=describe),
        rules=functools.partial(usability.findings, framework=framework),
        drift=differences,
        builds=lambda planned: [item["build"] for item in planned["environments"] if item["framework"] == framework],
    )


def _diagnose_tensorflow(draft: Draft) -> Iterator[Finding]:
    yield from tensorflow_rules.findings(draft)
    yield from usability.findings(draft, "tensorflow")


TENSORFLOW = replace(
    _component("tensorflow", "tensorflow_wheel", tensorflow.describe),
    needs=always("cuda", "driver"),
    after=("cuda",),
    asks=always(CLI),
    rules=_diagnose_tensorflow,
)
PYTORCH = _component("pytorch", "pytorch", self_contained.describe)
JAX = _component("jax", "jax", self_contained.describe)
