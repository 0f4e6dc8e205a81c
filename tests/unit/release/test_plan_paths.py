"""Every path that a role or a playbook names, into the plan, the facts or the run's state, is in their types."""

import re
from typing import Any, TypedDict

import pytest
import yaml
from ansible_collections.gpufleet.stack.plugins.module_utils.facts.node import Facts
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.kubernetes.sections import MemberPlan
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.collection import ROOT
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.run_state import RunState
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.settings import specs
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.planning import KEYS
from unit.shapes import below

Plan = TypedDict("Plan", {**KEYS, "settings": TypedDict("Settings", dict.fromkeys(specs(), Any))})
ROOTS = {
    "gpufleet_plan": Plan,
    "ansible_facts.gpufleet_facts": Facts,
    "ansible_facts.gpufleet_run": RunState,
    "_kubernetes_cluster.member": MemberPlan,
}
STEPS = r"(?:\.\w+|\[[^\]]+\])*"
FILES = [*ROOT.glob("roles/*/[tv]*/*"), *ROOT.glob("playbooks/*.yml"), *ROOT.glob("playbooks/tasks/*.yml")]


def kind_at(kind, steps):
    for key, quoted in re.findall(r"\.(\w+)|\[(?:['\"](\w+)['\"]|[^\]]+)\]", steps):
        kind = kind and below(kind, key or quoted or "[]")
    return kind


def paths_in(text, roots):
    """Each with its type, or with None."""
    for root, kind in roots.items():
        for steps in re.findall(rf"(?<![\w.]){re.escape(root)}\b({STEPS})", text):
            yield root + steps, kind_at(kind, steps)


def kind_of(template, roots):
    """That of a template which is nothing but a path."""
    return next((kind for path, kind in paths_in(str(template), roots) if template == f"{{{{ {path} }}}}"), None)


def mappings(value):
    if isinstance(value, dict):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from mappings(item)


def loop_variable(task, roots):
    kind = kind_of(task.get("loop"), roots)
    return {task.get("loop_control", {}).get("loop_var", "item"): below(kind, "[]")} if kind else {}


def wrong_paths(texts):
    """Private variables that stand for a part of the plan are followed, and so are loops over its lists."""
    parts = {name: list(mappings(yaml.safe_load(text))) for name, text in texts.items() if name.endswith(".yml")}
    roots = dict(ROOTS)
    for part in (part for found in parts.values() for part in found):
        named = {**{name: kind_of(value, ROOTS) for name, value in part.items()}, **loop_variable(part, ROOTS)}
        roots.update({name: kind for name, kind in named.items() if kind and name.startswith("_")})
    read = [(name, *found) for name, text in texts.items() for found in paths_in(text, roots)]
    for name, found in parts.items():
        read += [(name, *path) for task in found for path in paths_in(str(task), loop_variable(task, roots))]
    assert len(read) > 300
    return sorted({f"{name}: {path}" for name, path, kind in read if not kind})


@pytest.fixture
def texts():
    return {str(path.relative_to(ROOT)): path.read_text() for path in FILES}


def test_no_role_reads_a_key_that_is_not_there(texts):
    wrong = wrong_paths(texts)
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(
    ("file", "right", "misspelt"),
    [
        ("nvidia_driver/tasks/main.yml", "gpufleet_plan.driver.stale_dkms", "gpufleet_plan.driver.stale_dkm"),
        ("nvidia_driver/tasks/fetch.yml", "_nvidia_driver_side.driver.staged_packages", "_nvidia_driver_side.driver.x"),
        ("nvidia_driver/tasks/reboot.yml", "gpufleet_plan.settings.gpufleet_allow_reboot", "gpufleet_plan.settings.x"),
        ("nvidia_driver/templates/apt-pin.j2", "_nvidia_driver_side.driver.version", "gpufleet_plan['drivers']"),
        ("cuda/tasks/toolkit.yml", "_cuda_toolkit.artifact", "_cuda_toolkit.artefact"),
        ("container_engine/tasks/configure.yml", "item.restart", "item.restarts"),
    ],
)
def test_a_misspelt_key_is_named(texts, file, right, misspelt):
    texts[f"roles/{file}"] = texts[f"roles/{file}"].replace(right, misspelt)
    assert f"roles/{file}: {misspelt}" in wrong_paths(texts)
