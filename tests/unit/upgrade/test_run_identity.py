"""A run is known by its controller's process, even to a worker that outlives it."""

import multiprocessing
import os
import time

import pytest
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core import run_identity

FORK = multiprocessing.get_context("fork")


def worker(answer, wait_until_orphaned):
    parent, deadline = multiprocessing.parent_process().pid, time.monotonic() + 30
    while wait_until_orphaned and os.getppid() == parent and time.monotonic() < deadline:
        time.sleep(0.01)
    answer.send(run_identity.this_run())


def playbook(answer, dies):
    FORK.Process(target=worker, args=(answer, dies)).start()
    if dies:
        os._exit(1)
    time.sleep(60)


@pytest.mark.parametrize("dies", [False, True], ids=["living", "killed before its worker asks"])
def test_a_run_has_ended_when_its_controller_has(dies):
    heard, answer = FORK.Pipe(duplex=False)
    process = FORK.Process(target=playbook, args=(answer, dies))
    process.start()
    try:
        assert heard.poll(60)
        run = heard.recv()
        assert run_identity.has_ended(run) == dies
    finally:
        process.kill()
        process.join()
    assert run_identity.has_ended(run)
