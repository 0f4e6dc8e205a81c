"""What the scenarios of gpufleet-health share."""

import json
from concurrent.futures import ThreadPoolExecutor

TIMER = "gpufleet-health.timer"


def check(node, options=""):
    """A fresh verdict. The exit status has to agree with it."""
    done = node.run(f"gpufleet-health --json {options}", check=False)
    verdict = json.loads(done.stdout)
    assert ("fit", "unfit", "unknown")[done.returncode] == verdict["status"], done
    return verdict


def check_at_once(nodes, counter):
    """The program that counts the drained nodes is slowed, so that every node's count is old by the time it acts."""
    slowed = f"/usr/local/sbin/{counter}"
    for node in nodes:
        real = node.output(f"command -v {counter}")
        node.write(slowed, f'#!/bin/sh\n{real} "$@"\nstatus=$?\nsleep 1\nexit $status\n', "755")
    with ThreadPoolExecutor(len(nodes)) as pool:
        verdicts = list(pool.map(check, nodes))
    for node in nodes:
        node.run(f"rm {slowed}")
    return verdicts


def xid(node, code):
    node.log(f"NVRM: Xid (PCI:0000:1a:00): {code}, pid=7194, name=train, Ch 00000008")


def uncontained_error(node):
    xid(node, 95)
    node.set(gpu=0, recovery_action="Drain and Reset")
