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


def check_at_once(nodes):
    with ThreadPoolExecutor(len(nodes)) as pool:
        return list(pool.map(check, nodes))


def xid(node, code):
    node.log(f"NVRM: Xid (PCI:0000:1a:00): {code}, pid=7194, name=train, Ch 00000008")


def uncontained_error(node):
    xid(node, 95)
    node.set(gpu=0, recovery_action="Drain and Reset")
