"""Each node gets one finding, the fix is followed as it is written, and the finding is gone."""

from types import SimpleNamespace

import pytest
from lab import advice

GROUPS = [list(advice.CASES)[start::3] for start in range(3)]


def played(lab, playbook_of):
    """The run of each node that has a playbook, one run for all that share it."""
    runs = {}
    for playbook in set(playbook_of.values()):
        names = [name for name, own in playbook_of.items() if own == playbook]
        runs.update(dict.fromkeys(names, lab.playbook(playbook, limit=names)))
    return runs


def findings(runs):
    return {name: run.findings(name) for name, run in runs.items()}


def follow(lab, cases):
    lab.vars.update(gpufleet_components=["driver"], gpufleet_lock="ignore", gpufleet_upgrade_batch=9)
    wanted = {name: case.options() if callable(case.options) else case.options for name, case in cases.items()}
    nodes = lab.fleet({name: options | {"vars": dict(cases[name].given)} for name, options in wanted.items()})
    played(lab, {name: "site.yml" for name, case in cases.items() if case.converged})
    for name, case in cases.items():
        case.harm(nodes[name]) if callable(case.harm) else nodes[name].run(case.harm)
    showing = {name: case.shown_by for name, case in cases.items()}
    before = findings(played(lab, showing))
    for name, case in cases.items():
        nodes[name].vars.update(case.advised)
        nodes[name].run(case.by_hand)
    fixes = findings(played(lab, {name: case.playbook for name, case in cases.items()}))
    after = findings(played(lab, showing))
    for node in nodes.values():
        node.remove()
    return {name: SimpleNamespace(before=before[name], fix=fixes[name], after=after[name]) for name in cases}


@pytest.fixture(scope="module")
def seen(lab):
    advice.publish(lab)
    return {name: story for group in GROUPS for name, story in follow(lab, {n: advice.CASES[n] for n in group}).items()}


@pytest.mark.parametrize("kind", advice.CASES)
def test_following_the_fix_makes_the_finding_go(seen, kind):
    story = seen[kind]
    assert kind in story.before, story.before
    assert kind not in story.after, story.fix
    assert [item for item in story.after.values() if item["severity"] == "error"] == []
