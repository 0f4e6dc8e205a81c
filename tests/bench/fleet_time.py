"""What a converged fleet of 20 lab nodes costs over SSH, against plain Ansible in the same run."""

import re
import sys
import time

from lab import Lab, containers

NODES = 20
PING = [{"hosts": "all", "gather_facts": False, "become": True, "tasks": [{"ansible.builtin.ping": None}] * 40}]
SETUP = [{"hosts": "all", "gather_facts": True, "become": True}]


def timed(lab, playbook, **options):
    started = time.monotonic()
    run = lab.playbook(playbook, timeout=3600, **options)
    if run.rc:
        raise SystemExit(repr(run))
    return time.monotonic() - started, run


def main():
    with Lab() as lab:
        containers.publish(lab)
        options = {"gpus": ["H100"], **containers.node_options("docker")}
        lab.fleet({f"node{index}": options for index in range(NODES)})
        timed(lab, "site.yml")
        lab.server.stop()
        _seconds, counted = timed(lab, "site.yml", limit="node0", args=["-vvv"])
        (site, converged), (ping, _run) = timed(lab, "site.yml"), timed(lab, PING)
        (doctor, _run), (setup, _run) = timed(lab, "playbooks/doctor.yml"), timed(lab, SETUP)
        assert not any(counts["changed"] for counts in converged.recap.values()), converged
        rows = [
            ("module executions on a converged node", len(re.findall(r"^Using module file", counted.output, re.M)), 20),
            (f"converged site.yml ({site:.1f} s) against 40 pings ({ping:.1f} s)", site / ping, 0.4),
            (f"doctor ({doctor:.1f} s) against gathering facts ({setup:.1f} s)", doctor / setup, 2.0),
        ]
    for name, value, target in rows:
        print(f"{name}: {value:.3g}, target at most {target:g}{'' if value <= target else ' MISSED'}")
    return int(any(value > target for _name, value, target in rows))


if __name__ == "__main__":
    sys.exit(main())
