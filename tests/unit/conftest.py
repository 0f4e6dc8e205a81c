"""Fixtures that the tests of several areas share."""

import json
import os
import socket
import subprocess

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core import ledger as ledger_module
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.collection import ROOT
from lab.playbook import tool

# The fixtures that run gcc and gpg.
NEED_A_PACKAGE = {"rig", "keys", "watched"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if NEED_A_PACKAGE.intersection(item.fixturenames):
            item.add_marker(pytest.mark.system)


@pytest.fixture
def backups(tmp_path, monkeypatch):
    monkeypatch.setattr(ledger_module, "BACKUPS", str(tmp_path / "backups"))
    return tmp_path / "backups"


@pytest.fixture
def ledger(tmp_path, backups):
    return ledger_module.Ledger(str(tmp_path / "state"))


@pytest.fixture
def play(tmp_path):
    """Run tasks, or a shipped playbook, from a folder that holds neither the playbook nor the inventory.

    Every host's SSH port is a closed one on loopback, so whatever needs a connection fails.
    """
    for name in ("work", "elsewhere"):
        (tmp_path / name).mkdir()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE_")}
    environment["ANSIBLE_COLLECTIONS_PATH"] = str(ROOT / "collections")

    def run(playbook, hosts="", *arguments, **keywords):
        if isinstance(playbook, list):
            whole = {"hosts": "all", "gather_facts": False, "become": True, "tasks": playbook, **keywords}
            playbook = tmp_path / "elsewhere/play.yml"
            playbook.write_text(json.dumps([{"vars": {"_gpufleet_purpose": "site"}, **whole}]))
        port = closed.getsockname()[1]
        lines = [f"{host} ansible_host=127.0.0.1 ansible_port={port}\n" for host in hosts.split(",") if host]
        (tmp_path / "elsewhere/hosts").write_text("".join(lines))
        argv = [tool("ansible-playbook"), playbook, "-i", tmp_path / "elsewhere/hosts", *arguments]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.run(argv, cwd=tmp_path / "work", env=environment, text=True, timeout=600, **streams)

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield run
