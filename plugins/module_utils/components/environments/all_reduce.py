# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""This node's ranks of PyTorch's all-reduce. They run detached, so that nodes need no SSH between them."""

import concurrent.futures
import inspect
import json
import socket
from typing import Any, Dict, List, Optional

from ...core import commands, detached
from ...core.findings import Finding, finding, proof
from ...core.typed import TypedDict
from . import all_reduce_rank, probing
from .all_reduce_rank import MARK

NAME = "pytorch-all-reduce"
# A rank that waits in vain says why, if it is left the time.
GRACE_SECONDS = 30
# Ansible has deleted the module's files by the time that the ranks start.
SOURCE = inspect.getsource(all_reduce_rank)


class Job(TypedDict):
    environment: str
    prefix: str
    gpus: List[str]
    first_rank: int
    ranks: int
    nodes: List[str]
    # The first node's address, and its port once it has chosen one.
    address: str
    port: Optional[int]
    timeout: int


def start(job: Job) -> Dict[str, Any]:
    job["port"] = job["port"] or _free_port()
    detached.start(NAME, lambda _folder: judge(job, run_ranks(job)), job["timeout"] + 2 * GRACE_SECONDS)
    return {"port": job["port"]}


def run_ranks(job: Job) -> List[commands.Result]:
    def run(gpu: int) -> commands.Result:
        options = {"rank": job["first_rank"] + gpu, "ranks": job["ranks"], "gpu": gpu, "timeout": job["timeout"]}
        options_text = json.dumps(dict(options, leader="{0}:{1}".format(job["address"], job["port"])))
        arguments, limit = ["-c", SOURCE, options_text], job["timeout"] + GRACE_SECONDS
        return probing.run_python(job, job["gpus"], arguments, {"NCCL_DEBUG": "WARN"}, limit)

    with concurrent.futures.ThreadPoolExecutor(len(job["gpus"])) as pool:
        return list(pool.map(run, range(len(job["gpus"]))))


def judge(job: Job, ranks: List[commands.Result]) -> Dict[str, Any]:
    fault = next(filter(None, (_fault(job, gpu, said) for gpu, said in enumerate(ranks))), None)
    right = "The sum over {0} GPUs of {1} is right.".format(job["ranks"], ", ".join(job["nodes"]))
    result = proof(
        "pytorch all-reduce",
        job["environment"],
        "failed" if fault else "passed",
        fault["message"] if fault else right,
        ranks=job["ranks"],
        nodes=len(job["nodes"]),
    )
    return {"proofs": [result], "findings": [fault] if fault else []}


def _fault(job: Job, gpu: int, said: commands.Result) -> Optional[Finding]:
    states = [json.loads(line[len(MARK) :]) for line in said.stdout.splitlines() if line.startswith(MARK)]
    state = states[-1] if states else {"stage": "start"}
    if state.get("wrong") == 0:
        return None
    subject = "PyTorch's all-reduce in {0} over {1}".format(job["environment"], ", ".join(job["nodes"]))
    if state["stage"] == "done":
        message = "{0} gave {1} wrong values on {2}.".format(subject, state["wrong"], job["gpus"][gpu])
    else:
        place = " at {0}:{1}".format(job["address"], job["port"]) if state["stage"] == "meet the others" else ""
        message = "{0} failed: rank {1} could not {2}{3}.".format(
            subject, job["first_rank"] + gpu, state["stage"], place
        )
    # PyTorch follows its errors with dozens of frames of C++.
    lines = [line for line in said.tail(200) if not line.startswith((MARK, "frame #", " "))]
    return finding("pytorch-all-reduce-failed", message, lines[-10:], severity="error")


def _free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("", 0))
        return int(listener.getsockname()[1])
