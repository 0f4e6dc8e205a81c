"""The program as one file, its contracts with other tools, and its metrics."""

import json
import os
import subprocess
import sys

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.health import cli, settings, state
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.health import program
from lab import conda
from prometheus_client.parser import text_string_to_metric_families

FOLDERS = settings.Folders()


def told(node, caller):
    return cli.for_a_tool(caller, state.current_verdict(node.host(), FOLDERS, node.moment))


def test_each_tool_gets_its_own_contract(watched):
    node = watched()

    def codes():
        return [told(node, caller)[0] for caller in ("prolog", "nhc", "npd")]

    assert codes() == [0, 0, 2], "no check has run"
    node.check()
    assert codes() == [0, 0, 0]
    node.xid(95, "pid=1, name=\x1b[2J\u00e9\u00e9, " + "long " * 40)
    node.check()
    assert codes() == [1, 1, 1]
    assert told(node, "npd")[1].startswith("gpu-hardware-fault: GPU 0") and len(told(node, "npd")[1].encode()) <= 80
    node.scheduler.take_out = lambda _reason, _limit: "limit"
    assert "warning health-limit-reached" in node.says()
    assert codes() == [0, 0, 1], "a failing prolog would drain the node past the limit"
    node.wait(settings.STALE_SECONDS + 1)
    assert codes() == [0, 0, 2]


def test_metrics_parse_and_a_cards_name_stays_text(watched):
    name = 'H100 "x"} 7 \\'
    node = watched({"model": "H100", "name": name, "temperature": 71}, "H100", metrics_dir="/textfile")
    node.xid(95, gpu=1)
    node.check()
    families = text_string_to_metric_families(node.path("/textfile/gpufleet_health.prom").read_text())
    samples = [sample for family in families for sample in family.samples]

    def values(metric, label):
        return {sample.labels[label]: sample.value for sample in samples if sample.name == "gpufleet_" + metric}

    assert values("health_status", "status") == {"fit": 0, "unfit": 1, "unknown": 0}
    assert values("gpu_fit", "index") == {"0": 1, "1": 0}
    assert values("gpu_temperature_celsius", "index") == {"0": 71, "1": 40}
    assert values("health_finding", "uuid") == {node.gpus[1]["uuid"]: 1}
    assert name in values("gpu_info", "model") and values("gpu_retired_pages", "index") == {}


@pytest.mark.system
@pytest.mark.parametrize("python", ["this", "3.6"])
def test_the_one_file_runs_alone_and_holds_all_that_it_imports(tmp_path, python):
    path = tmp_path / "gpufleet-health"
    path.write_bytes(b"#!/usr/bin/python3 -IS\n" + program.archive())
    interpreter = [sys.executable if python == "this" else conda.python("3.6") / "bin/python3.6", "-IS"]
    options = {"capture_output": True, "text": True, "env": {"PATH": os.defpath}, "timeout": 120}
    done = subprocess.run([*interpreter, path, "--json", "--trial", tmp_path / "trial"], **options)
    verdict = json.loads(done.stdout)
    assert done.returncode == cli.EXIT[verdict["status"]] and "The check failed" not in done.stdout, done
    everything = (
        "import sys, zipfile; sys.path.insert(0, sys.argv[1])\n"
        "for name in zipfile.ZipFile(sys.argv[1]).namelist():\n"
        "    name.startswith('gpufleet/') and __import__(name[:-3].replace('/', '.'))"
    )
    imported = subprocess.run([*interpreter, "-c", everything, path], **options)
    assert imported.returncode == 0, imported.stderr
