# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Starts the Horovod proof from one node, and says where it went wrong."""

import collections
import concurrent.futures
import contextlib
import inspect
import ipaddress
import json
import re
import shlex
import uuid
from typing import Any, Dict, List, Optional

from ...core import commands, trust
from ...core.findings import Finding, finding
from . import allreduce_rank

Peer = Dict[str, Any]

SSH_OPTIONS = ["-o", "BatchMode=yes", "-o", "ConnectTimeout=20"]
_NOT_LOADABLE = re.compile(
    r"undefined symbol|has not been built|opal_hwloc_base_free_topology|No module named '?horovod"
)
_LAUNCH = re.compile(r"orted: (command )?not found|unable to reliably start|orted: Error|Permission denied \(")
_NETWORK = re.compile(
    r"connect\(\) to .* failed|No route to host|unable to complete a TCP connection|unable to reach each other|"
    r"does not know how to route|no network interfaces|NET/Socket|Connect to .* failed",
    re.IGNORECASE,
)


def as_user(user: Optional[str], argv: List[str]) -> List[str]:
    return ["runuser", "-u", user, "--"] + argv if user and user != "root" else argv


def _on_other_peers(job: Dict[str, Any], command: str) -> List[commands.Result]:
    def run(peer: Peer) -> commands.Result:
        return commands.run(as_user(job["user"], ["ssh"] + SSH_OPTIONS + [host_of(peer), command]), 120, cwd="/")

    with concurrent.futures.ThreadPoolExecutor(16) as pool:
        return list(pool.map(run, job["peers"][1:]))


def unreachable_peers(job: Dict[str, Any]) -> Optional[Finding]:
    """Try what mpirun will, one node at a time, since its own message names neither the node nor the cause."""
    programs = [job["mpi"] + "/bin/orted", job["prefix"] + "/run"]
    answers = _on_other_peers(job, "ls -L " + " ".join(shlex.quote(path) for path in programs))
    faults = [
        "{0}: {1}".format(job["peers"][index]["name"], " ".join(said.stderr.split())[-300:])
        for index, said in enumerate(answers, 1)
        if not said.ok
    ]
    if not faults:
        return None
    names = ", ".join(fault.split(":")[0] for fault in faults)
    message = "{0} cannot start ranks on {1} as {2}.".format(job["peers"][0]["name"], names, job["user"] or "root")
    return finding("mpi-remote-launch", message, faults, severity="error")


def shared_host_names(peers: List[Peer]) -> Optional[Finding]:
    counts = collections.Counter(peer["hostname"] for peer in peers)
    twins = [
        "{0} is called {1}".format(peer["name"], peer["hostname"]) for peer in peers if counts[peer["hostname"]] > 1
    ]
    if not twins:
        return None
    message = "Nodes share a host name, so MPI and NCCL take them for one machine."
    return finding("mpi-wrong-interface", message, twins, "Give each node a host name of its own.", "error")


def host_of(peer: Peer) -> str:
    return str((peer["address"] or peer["hostname"]).split("/")[0])


def launch(job: Dict[str, Any]) -> commands.Result:
    peers = job["peers"]
    hosts = ["localhost"] + [host_of(peer) for peer in peers[1:]]
    slots = ["{0}:{1}".format(hosts[index], len(peer["gpus"])) for index, peer in enumerate(peers)]
    options = {"timeout": job["timeout"], "on_gpus": job["on_gpus"], "gpus": {p["hostname"]: p["gpus"] for p in peers}}
    argv = [job["mpi"] + "/bin/mpirun", "--allow-run-as-root", "--timeout", str(job["timeout"])]
    argv += ["-np", str(rank_count(peers)), "--host", ",".join(slots), "--bind-to", "none", "--map-by", "slot"]
    # As horovodrun does: MPI only coordinates, over TCP, and NCCL finds the fast network by itself.
    argv += ["--mca", "pml", "ob1", "--mca", "btl", "^openib", "--mca", "plm_rsh_args", " ".join(SSH_OPTIONS)]
    # mpirun repeats this on its daemons' command lines, which tells them from those of users' jobs.
    mark = uuid.uuid4().hex
    argv += ["--mca", "gpufleet_proof", mark]
    argv += ["-x", "NCCL_DEBUG=INFO", "-x", "PYTHONNOUSERSITE=1", job["prefix"] + "/run", "python", "-c"]
    argv += [inspect.getsource(allreduce_rank), json.dumps(options)]
    doubt = job["user"] in (None, "", "root") and trust.doubt_about_program(job["prefix"] + "/run")
    if doubt:
        raise trust.refusal(job["prefix"], doubt)
    said = commands.run(as_user(job["user"], argv), job["timeout"] + 60, cwd="/")
    if not said.ok:
        # A daemon that could not call back outlives mpirun. The brackets keep pkill's own shell from matching.
        _on_other_peers(job, "pkill -KILL -f '[o]rted .*{0}'".format(mark))
    return said


def rank_count(peers: List[Peer]) -> int:
    return sum(len(peer["gpus"]) for peer in peers)


def judge(job: Dict[str, Any], said: commands.Result) -> Optional[Finding]:
    """None if every rank got the right sum."""
    records, ranks = _records(said.stdout), rank_count(job["peers"])
    expected = ranks * (ranks + 1) / 2
    reduced = {record["rank"]: record for record in records if record["stage"] == "reduced"}
    wrong = [record for record in reduced.values() if not record["least"] == record["most"] == expected]
    if wrong:
        evidence = ["rank {rank} on {host} got values from {least} to {most}".format(**record) for record in wrong]
        return _error("horovod-check-failed", "The all-reduce did not give {0:g}.".format(expected), evidence)
    if len(reduced) == ranks and said.ok:
        return None
    for pattern, kind, message in (
        (_NOT_LOADABLE, "horovod-not-loadable", "A rank could not load Horovod."),
        (_NETWORK, "mpi-wrong-interface", "The ranks cannot reach each other."),
        (_LAUNCH, "mpi-remote-launch", "mpirun could not start the ranks on other nodes."),
    ):
        lines = [line.strip() for line in said.output.splitlines() if pattern.search(line) and "NCCL INFO" not in line]
        if lines:
            return _error(kind, message, lines[:5] + (_addresses(job) if pattern is _NETWORK else []))
    if said.timed_out or "time limit for job execution has been reached" in said.output:
        return _hang(job, records, said)
    return _error("horovod-check-failed", "The all-reduce ended with exit status {0}.".format(said.rc), said.tail(25))


def _hang(job: Dict[str, Any], records: List[Dict[str, Any]], said: commands.Result) -> Finding:
    def short_of(stage: str) -> List[Peer]:
        arrived = collections.Counter(record["host"] for record in records if record["stage"] == stage)
        return [peer for peer in job["peers"] if arrived[peer["hostname"]] < len(peer["gpus"])]

    late = "The all-reduce did not end within {0} s".format(job["timeout"])
    if short_of("imported") and not short_of("started"):
        names = ", ".join(peer["name"] for peer in short_of("imported"))
        return _error("horovod-check-failed", "{0}: TensorFlow was still loading on {1}.".format(late, names), [])
    if len(job["peers"]) == 1:
        if job["on_gpus"] and rank_count(job["peers"]) > 1 and not short_of("joined"):
            return _error("nccl-acs", late + " between the GPUs of one node.", said.tail(10))
        return _error("horovod-check-failed", late + ".", said.tail(25))
    silent = short_of("started")
    # No rank starts until every node's daemon has called back, so when all are silent the addresses must tell.
    suspects = (silent if len(silent) < len(job["peers"]) else []) or _outsiders(job["peers"]) or job["peers"][1:]
    named = ", ".join(_with_interface(peer) for peer in suspects[:10])
    nccl = [line.strip() for line in said.output.splitlines() if "NCCL INFO NET/" in line][:10]
    # A fault on the launching node looks the same from here as one on all the others.
    message = "{0}. Look first at {1}. It was started from {2}.".format(late, named, _with_interface(job["peers"][0]))
    return _error("mpi-wrong-interface", message, _addresses(job) + nccl)


def _with_interface(peer: Peer) -> str:
    return "{0} ({1})".format(peer["name"], peer["interface"] or "any interface")


def _outsiders(peers: List[Peer]) -> List[Peer]:
    """Those whose interface is not on the network that most have."""
    networks = [ipaddress.ip_interface(peer["address"]).network if peer["address"] else None for peer in peers]
    usual = collections.Counter(networks).most_common(1)[0][0]
    return [peer for index, peer in enumerate(peers) if networks[index] != usual]


def _addresses(job: Dict[str, Any]) -> List[str]:
    return ["{name} uses {interface}, {address}".format(**peer) for peer in job["peers"][:20]]


def _records(output: str) -> List[Dict[str, Any]]:
    records = []
    for text in re.findall(allreduce_rank.MARK + r"(\{.*?\})", output):
        with contextlib.suppress(ValueError):
            records.append(json.loads(text))
    return records


def _error(kind: str, message: str, evidence: List[str]) -> Finding:
    return finding(kind, message, evidence, severity="error")
