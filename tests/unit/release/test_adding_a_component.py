"""Following docs/architecture.md gives a component that every workflow knows. A scenario applies it to a node."""

import os
import subprocess
import sys

from lab.toy_component import collection_with_it

ITS_TESTS = """
from unit.fake_node import node_of
from unit.planning import accepted, planned, refused

ON = {"gpufleet_components": ["driver", "motd"]}
OURS = '{"format": 1, "components": {"driver": {"runfiles": ["580.178.04"]}, "motd": {}}}'


def test_it_is_planned_only_while_it_is_on():
    plan = accepted(node_of(), motd_greeting="Hello.", **ON)
    assert (plan["motd"], plan["roles"][-1]) == ({"text": "Hello. GPUs: 1"}, "motd")
    plan = accepted(node_of(), motd_greetings="another role's")
    assert plan["motd"] is None and "motd" not in plan["roles"]


def test_doctor_misses_it():
    (drift,) = planned(node_of(driver="580.178.04"), "doctor", **ON).findings
    assert "it has no greeting" in drift["message"]


def test_it_goes_before_what_it_needs():
    node = node_of(driver="580.178.04", files={"/var/lib/gpufleet/ledger.json": OURS})
    leaving = {"purpose": "uninstall", "gpufleet_allow_uninstall": True, **ON}
    assert accepted(node, **leaving)["uninstall"]["components"] == ["motd", "driver"]
    assert "motd would stay" in refused(node, "setting-invalid", uninstall_components=["driver"], **leaving)
"""
GUARDS = [
    "test_rooms.py::test_the_runbook_and_the_choices_follow_the_list",
    "test_plan_paths.py::test_no_role_reads_a_key_that_is_not_there",
]


def test_the_example_works(tmp_path):
    copy = collection_with_it(tmp_path)
    (copy / "tests/test_motd.py").write_text(ITS_TESTS)
    argv = [sys.executable, "-m", "pytest", "tests/test_motd.py", *(f"tests/unit/release/{name}" for name in GUARDS)]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(argv, cwd=copy, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0 and " 5 passed " in done.stdout, done.stdout
