"""The component's plan, what `doctor` makes of the watch, a card's record across nodes, and the support archive."""

import base64
import gzip
import io
import json
import tarfile
import zlib

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.components.health import settings, state, support
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem, finding
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import cards
from ansible_collections.gpufleet.stack.plugins.module_utils.system.host import Host
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.health import plan, program
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core import secrets
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.finding_catalog import completed
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import cards as fleet_cards
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import folder
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows import support as archive
from unit.fake_node import FakeNode, node_of
from unit.planning import accepted, errors, planned, refused

ON = {"gpufleet_components": ["health"]}
DRIVER = "580.196.07"
XID = "Xid (PCI:0000:3d:00): 95, pid=1"


@pytest.mark.parametrize(
    ("typed", "fleet", "limit"),
    [("10%", 5, 1), ("10%", 39, 3), (" 12,5 % ", 16, 2), (3, 2, 3), ("3\r", 9, 3), ("100%", 7, 7)],
)
def test_the_limit_as_people_type_it(typed, fleet, limit):
    assert plan.max_drained(typed, fleet) == limit


@pytest.mark.parametrize("typed", [0, "0%", -1, 0.1, "101%", "ten", True, [1]])
def test_a_limit_that_means_nothing_is_refused(typed):
    with pytest.raises(Problem, match="health_max_drained"):
        plan.max_drained(typed, 10)


def test_a_member_that_cannot_cordon_itself_is_refused():
    member = node_of(driver=DRIVER, files={"/var/lib/kubelet/kubeconfig": ""})
    assert "kubectl" in refused(member, "health-cannot-act", health_action="drain", **ON)
    assert accepted(member, **ON)["health"]["tally"] is False


def installed(folder, age=5, **said):
    node = FakeNode(folder, driver=DRIVER, files={"/var/lib/prometheus/node-exporter/.keep": ""})
    node.write(settings.SETTINGS, settings.as_text(accepted(node.node(), **ON)["health"]["settings"]))
    node.write(settings.PROGRAM, b"#!/usr/bin/python3 -IS\n" + program.archive())
    node.write("/var/lib/gpufleet/ledger.json", '{"format": 1, "components": {"health": {}}}')
    node.command("/usr/bin/systemctl", lambda arguments: ("", 0 if settings.TIMER in arguments else 3))
    now = state.now(Host())
    verdict = state.nothing_known(now._replace(uptime=now.uptime - age), "")
    node.write(settings.Folders().verdict, json.dumps({**verdict, **said}))
    return node


def said(node, purpose="doctor"):
    return [f"{item['severity']} {item['id']}" for item in planned(node.node(), purpose, **ON).findings]


def test_the_plan_names_each_change(tmp_path):
    node = installed(tmp_path)
    assert accepted(node.node(), **ON)["changes"] == []
    assert accepted(node.node(), **ON)["health"]["settings"]["metrics_dir"] == "/var/lib/prometheus/node-exporter"
    assert accepted(node.node(), health_timeout=9, **ON)["changes"] == ["change the settings of gpufleet-health"]
    node.write(settings.PROGRAM, "#!\nolder")
    assert accepted(node.node(), **ON)["changes"] == ["install gpufleet-health"]


def test_doctor_notices_a_watch_that_has_stopped(tmp_path):
    assert said(installed(tmp_path / "a")) == []
    assert said(installed(tmp_path / "b", age=700)) == ["warning health-not-running"]


def test_an_open_fault_fails_doctor_and_does_not_stop_site(tmp_path):
    fault = {**completed([finding("gpu-off-bus", "It has fallen off the bus.")])[0], "since": "2026-12-01T00:00:00Z"}
    node = installed(tmp_path, faults=[fault], schedulers={"slurm": "drained"})
    assert said(node) == ["error health-fault-open"]
    assert said(node, "site") == ["warning health-fault-open"]
    assert list(errors(planned(node.node(), "uninstall", gpufleet_allow_uninstall=True, **ON))) == ["scheduler-member"]


def test_an_xid_that_the_watch_has_proved_gone_no_longer_fails_doctor(tmp_path):
    node = installed(tmp_path, proved_events=[f"9.5 {XID}"])
    node.log(f"[ 9.5] NVRM: {XID}")
    assert said(node) == ["info gpu-xid"]
    node.log(f"[ 99.5] NVRM: {XID}")
    assert said(node) == ["error gpu-hardware-fault"]


def on_node(name, kinds=(), time=None, **more):
    facts = simulated.facts("V100", count=1)
    facts["gpu_node"]["hostname"], card = name, cards.new(facts["nvidia_gpus"][0]["uuid"])
    record = simulated.record(name=name, purpose="doctor", node_facts=facts, **more)
    for number, kind in enumerate(kinds):
        cards.note(card, kind, "Xid 95", (time or fleet_cards.seconds(record["time"])) + number, name, "0000:3d:00.0")
    facts["gpu_node"]["health"]["cards"] = [card]
    return record


def test_a_cards_record_follows_it_to_another_node(tmp_path):
    folder.publish(tmp_path, [on_node("a", ["fault", "fault"], 1000)])
    folder.publish(tmp_path, [on_node("b", ["fault"], 2000), on_node("a", ["fault", "fault"], 1000)])
    (card,) = fleet_cards.read(tmp_path).values()
    assert [entry["node"] for entry in cards.strikes(card)] == ["a", "a", "b"]
    assert {entry["node"] for entry in fleet_cards.away_from(card, "b")["entries"]} == {"a"}


def test_the_nodes_own_proof_ends_a_failure_that_stands(tmp_path):
    fault = completed([finding("gpu-hardware-fault", "The GPU at 0000:3d:00.0 needs a reset.")])
    runs = [on_node("a", findings=fault), on_node("a", ["repaired"], 1000), on_node("a", ["repaired"])]
    assert [folder.publish(tmp_path, [run])["nodes"]["a"]["status"] for run in runs] == ["failed", "failed", "healthy"]


def test_no_secret_of_ours_reaches_the_archive():
    given = {"gpufleet_proxy": "http://ops:pr%40xy-word@proxy:3128", "jupyter_token": "sixteen-letters-long"}
    wanted, hidden = ALL.read_settings(given), ["pr@xy-word", "pr%40xy", "sixteen-letters", "abcdef.0123", "sudo-word"]
    log = "pr@xy-word http://ops:pr%40xy-word@proxy sixteen-letters-long join --token abcdef.0123 sudo-word Xid 95"
    part = {"name": "kernel.log", "content": base64.b64encode(zlib.compress(log.encode())).decode(), "trouble": "cut"}
    text = archive.summary(node_of(driver=DRIVER), completed([finding("gpu-xid", log)]), [], [part])
    packed = archive.archive("n", text, [], [part], lambda said: secrets.scrubbed(said, wanted, ["sudo-word"]))
    with tarfile.open(fileobj=io.BytesIO(packed)) as opened:
        files = {member.name: opened.extractfile(member).read().decode() for member in opened}
    assert [word for word in hidden if word in str(files)] == []
    assert files["n/kernel.log"].endswith("Xid 95") and "kernel.log: INCOMPLETE, cut" in files["n/summary.txt"]


def test_a_bug_report_that_was_stopped_keeps_what_it_had():
    last = gzip.compress(b"".join(b"line %d\n" % number for number in range(5000)))
    assert support._gunzip(gzip.compress(b"first\n") + last[: len(last) // 2]).startswith(b"first\nline 0\nline 1\n")
