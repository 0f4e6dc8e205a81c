"""The probe as containers and pods run it: as source text in another Python."""

import re
import subprocess
import sys

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import results
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu.results import probe_command, read_probe
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.finding_catalog import kinds
from hypothesis import given
from hypothesis import strategies as st


def run(rig, **options):
    rig.publish()
    python, *arguments = probe_command(python=sys.executable, **options)
    # -I -S leave it the standard library alone.
    return subprocess.run([python, "-I", "-S", *arguments], capture_output=True, text=True, timeout=120)


def statuses(done):
    return {proof["subject"]: proof["status"] for proof in read_probe(done.stdout, "container")["proofs"]}


def test_it_finds_the_gpus_and_spares_the_busy(rig):
    idle, used = rig.add(), rig.add()
    done = run(rig, busy={used.uuid: "In use."})
    assert (done.returncode, statuses(done)) == (0, {idle.uuid: "passed", used.uuid: "busy"})
    assert rig.contexts() == {idle.uuid}


def test_it_finds_a_mig_instance(rig):
    split = rig.add(mig=1)
    assert statuses(run(rig)) == {split.units[0]: "passed"}


def test_it_tries_only_the_devices_that_it_is_given(rig):
    split = rig.add(mig=3)
    assert statuses(run(rig, devices=split.units[1:])) == dict.fromkeys(split.units[1:], "passed")


def test_a_failure_sets_the_exit_status(rig):
    bad = rig.add(fault="wrong")
    done = run(rig)
    assert (done.returncode, statuses(done)) == (1, {bad.uuid: "failed"})


def test_too_few_gpus_fail_amid_other_output(rig):
    rig.add()
    output = f"== banner ==\r\n2024-01-01T00:00:00Z {run(rig).stdout.strip()}\r\nbye\r\n"
    assert not read_probe(output, "pod", expected=1)["findings"]
    assert [item["id"] for item in read_probe(output, "pod", expected=2)["findings"]] == ["gpu-not-in-cuda"]


def test_error_804_in_a_container_blames_the_image(rig):
    rig.add()
    rig.state.append("init 804")
    assert [item["id"] for item in read_probe(run(rig).stdout, "pod")["findings"]] == ["driver-too-old-for-cuda"]


@given(st.text())
def test_other_output_is_never_a_pass(text):
    for output in (text, '{"gpufleet_probe": 1, "uvm": true, "devices": [' + text[:1]):
        judged = read_probe(output, "pod")
        assert [proof["status"] for proof in judged["proofs"]] == ["failed"]
        assert [item["id"] for item in judged["findings"]] == ["gpu-probe-failed"]


@pytest.mark.parametrize("part", probe_command(busy={"GPU-1": "In use."})[2:], ids=["source", "options"])
def test_the_command_survives_jinja_kubernetes_and_the_kernel(part):
    assert not re.search(r"\$|\{[{%#]", part)
    assert part.isascii()
    assert len(part) < 128 << 10


def test_every_kind_is_described():
    assert {kind for kind, _text in [*results._CAUSES.values(), *results._CODES.values()]} <= set(kinds())
