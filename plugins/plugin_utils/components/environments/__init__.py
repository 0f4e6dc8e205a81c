# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Conda environments with a framework, each with the CUDA, cuDNN and NCCL of its own."""

from collections.abc import Iterator

from ...planner.component import Component, always
from ...planner.draft import Draft
from ..containers.engines import CLI
from . import plan, rules
from .sections import Environment, TensorFlowPlan


def differences(draft: Draft) -> Iterator[str]:
    for environment in draft.plan["environments"]:
        if environment["build"]["missing"]:
            yield f"the environment {environment['name']} is not installed as it is asked for"


TENSORFLOW = Component(
    name="tensorflow",
    roles=("tensorflow_wheel",),
    sections={"environments": list[Environment], "tensorflow": TensorFlowPlan | None},
    needs=always("cuda", "driver"),
    after=("cuda",),
    asks=always(CLI),
    facts=("training",),
    plan=plan.plan_environments,
    rules=rules.findings,
    drift=differences,
    builds=lambda planned: [environment["build"] for environment in planned["environments"]],
)
