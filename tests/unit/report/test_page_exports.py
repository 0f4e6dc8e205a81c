"""What the page gives away: lists that the real ansible-playbook reads, and CSV."""

import json
import shlex

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import finding
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import folder
from unit.report.browsing import csv_of, saved

pytestmark = pytest.mark.system

ODD = ["a,b", "a:b", "fe80::1", "a b", "!a", "&a", "@a", "~a", "a*", "a[0]", "it's", "$(a)", "-a", "gpü😀", "rack"]


def test_the_limit_selects_just_the_shown_nodes_of_a_thousand(visit, play, tmp_path):
    wanted = ODD + [f"node-{number}.example.org" for number in range(1000 - len(ODD))]
    others = ["a", "b", "ab", "a,bc", "node-1"]
    records = [dict(simulated.unreachable(name), groups=["chosen"] * (name in wanted)) for name in wanted + others]
    folder.publish(tmp_path, records)
    tab = visit(tmp_path, "#group=chosen")
    # An inventory file reads brackets and colons in a name as a range and a port; a script does not.
    groups = {"fleet": {"hosts": wanted}, "rack": {"hosts": others}, "_meta": {"hostvars": {}}}
    script = tmp_path / "inventory.sh"
    script.write_text(f"#!/bin/sh\ncat <<'END'\n{json.dumps(groups)}\nEND\n")
    script.chmod(0o755)
    tab.get_by_role("button", name="Copy").click()
    tab.get_by_label("Search", exact=True).press("Control+V")
    pasted = tab.get_by_label("Search", exact=True).input_value()
    assert tab.get_by_role("button", name="Save limit.txt").count() == 0, "An empty limit would select every host."
    tab.go_back()
    for limit in (shlex.split(pasted), ["--limit", f"@{saved(tab, 'Save limit.txt')}"]):
        done = play([], "", "-i", script, "--list-hosts", *limit)
        listed = [line[6:] for line in done.stdout.partition("hosts (")[2].splitlines()[1:] if line]
        assert sorted(listed) == sorted(wanted), done.stdout[:2000]
    assert len(csv_of(tab, "nodes")) == 1000


def test_text_in_a_csv_stays_text(visit, tmp_path):
    written = {
        "12.10": '="12.10"',
        "0012": '="0012"',
        "1e5": '="1e5"',
        "dec-1": '="dec-1"',
        "TRUE": '="TRUE"',
        "=1+1": "'=1+1",
        " +A1": "' +A1",
        "-A1": "'-A1",
        "@A1": "'@A1",
        '1"&A1&"': '\'1"&A1&"',
        "a;=A1": "a;'=A1",
        'a "b",\nü': 'a "b",\nü',
    }
    seen = simulated.with_own_cards(simulated.facts(), "a", 0)
    folder.publish(tmp_path, [simulated.record("a", seen, findings=[finding("disk-space", text) for text in written])])
    tab = visit(tmp_path)
    assert [row["Message"] for row in csv_of(tab, "findings")] == list(written.values())
    assert [row["Serial"] for row in csv_of(tab, "gpus")] == ['="0165230000000"', '="0165230000001"']
    assert [(row["GPUs"], row["CUDA"]) for row in csv_of(tab, "nodes")] == [("2", '="12.9.1"')]
