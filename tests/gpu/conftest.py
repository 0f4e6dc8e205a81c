"""Tests on this machine's real GPUs. They read and compute, and change no setting."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

REPO = Path(__file__).resolve().parents[2]
LOCAL = ["-i", "localhost,", "-c", "local", "-e", f"ansible_python_interpreter={sys.executable}"]


@pytest.fixture(scope="session")
def smi():
    """Asks nvidia-smi for fields, one row a GPU."""

    def query(*fields):
        argv = ["nvidia-smi", "--query-gpu=" + ",".join(fields), "--format=csv,noheader,nounits"]
        output = subprocess.run(argv, capture_output=True, text=True, check=True, timeout=120).stdout
        return [dict(zip(fields, line.split(", "), strict=True)) for line in output.splitlines()]

    return query


@pytest.fixture(scope="session", autouse=True)
def uuids(smi):
    try:
        rows = smi("uuid", "mig.mode.current")
    except (OSError, subprocess.SubprocessError) as error:
        pytest.fail(f"These tests need a real NVIDIA GPU with a working driver: {error}", pytrace=False)
    if any(row["mig.mode.current"] == "Enabled" for row in rows):
        pytest.fail("These tests need idle GPUs with MIG off.", pytrace=False)
    return [row["uuid"] for row in rows]


@pytest.fixture
def playbook(tmp_path):
    def run(path, *options, **variables):
        extra = json.dumps(dict(variables, ansible_become=False, gpufleet_report_dir=str(tmp_path / "reports")))
        argv = [sys.executable, "-m", "ansible", "playbook", *LOCAL, *options, "-e", extra, str(path)]
        environment = dict(os.environ, LC_ALL="C.UTF-8", ANSIBLE_COLLECTIONS_PATH=str(REPO / "collections"))
        return subprocess.run(
            argv, cwd=REPO, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=900
        )

    return run


@pytest.fixture
def module(playbook, tmp_path):
    """Runs one of our modules through Ansible, and gives its result."""

    def run(name, environment=None, **arguments):
        saved = tmp_path / "result.json"
        task = {f"gpufleet.stack.{name}": arguments, "environment": environment or {}}
        tasks = [
            dict(task, register="result", ignore_errors=True),
            {"ansible.builtin.copy": {"content": "{{ result | to_json }}", "dest": str(saved)}},
        ]
        (tmp_path / "play.yml").write_text(json.dumps([{"hosts": "all", "gather_facts": False, "tasks": tasks}]))
        done = playbook(tmp_path / "play.yml")
        assert done.returncode == 0, done.stdout + done.stderr
        print(saved.read_text())
        return json.loads(saved.read_text())

    return run
