# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Writing a node's GPUs into gres.conf, and proving that a user's job gets one."""

import os
from typing import Any, Dict, List, Sequence

from ...core.changes import Changes
from ...core.commands import require, run
from ...core.deleting import delete
from ...core.files import read_text, write_atomically
from ...core.findings import Problem, finding, proof
from ...core.trust import python_for_root
from ...gpu import gpus, ours
from ...gpu.results import probe_command, read_probe
from ...system.host import Host
from ...system.slurm import OUT, status
from . import facts, gres
from .facts import BEGIN, END, OUR_PART, RESTART_OWED, Slurm

NAME, SUBJECT = "slurm", "srun --gres=gpu:1"
QUEUE_SECONDS = 20
# The probe takes no GPU from its environment, and here it must try only the one that Slurm gave.
ON_THE_GIVEN_GPU = 'exec "$0" -c "$1" "{\\"devices\\": [\\"${CUDA_VISIBLE_DEVICES:?Slurm gave no GPU}\\"]}"'
NO_ROOM = ("Requested nodes are busy", "Immediate execution impossible", "Required node not available", "Time limit")


def offer(ignore: Sequence[str], check_mode: bool) -> Dict[str, Any]:
    host, changes = Host(), Changes(NAME, check_mode)
    slurm = _asked(host)
    offered = gres.units([gpu for gpu in ours.usable(gpus.collect(host), ignore) if gpu["minor"] is not None], slurm)
    lines, findings = gres.lines(host, offered, slurm), []
    if slurm["sites_lines"]:
        findings.append(
            finding("site-default-kept", "The site's own lines describe the GPUs to Slurm.", slurm["sites_lines"])
        )
    elif slurm["elsewhere"] and lines != slurm["our_lines"]:
        where = "the controller's gres.conf" if slurm["elsewhere"] == "configless" else f"the shared {slurm['file']}"
        fix = f"Put these lines into {where}, and {gres.setting(offered)} on the node's line in slurm.conf."
        findings.append(finding("slurm-gres-elsewhere", f"The node's Slurm is {slurm['elsewhere']}.", lines, fix))
    elif not slurm["elsewhere"]:
        text, part = read_text(slurm["file"]) or "", BEGIN + "".join(line + "\n" for line in lines) + END
        merged = (
            OUR_PART.sub(lambda _match: part, text)
            if OUR_PART.search(text)
            else (text and text.rstrip("\n") + "\n") + part
        )
        if merged != text and not check_mode:
            write_atomically(RESTART_OWED, b"")
        changes.edit(slurm["file"], merged)
        if os.path.exists(RESTART_OWED):
            changes.paths.append(RESTART_OWED)
            if not check_mode:
                _restart(gres.agrees(offered, {**slurm, "our_lines": lines}))
    return dict(changes.result(), findings=findings, gres=gres.setting(offered))


def _restart(slurm_conf_agrees: bool) -> None:
    # With another count in slurm.conf, a restart would have the controller drain the node.
    if slurm_conf_agrees:
        require(run(["systemctl", "try-restart", "slurmd"], 120), "slurm-job-failed", "slurmd refuses its GPUs.")
    delete(RESTART_OWED)


def prove(user: str, options: List[str], timeout: int) -> Dict[str, Any]:
    slurm = _asked(Host())
    flags, reason = status(slurm["node"])
    if flags & OUT:
        return {"proofs": [proof(NAME, SUBJECT, "busy", f"The node is out of service: {reason}")]}
    python, _flag, source, _options = probe_command(python=python_for_root())
    argv = ["runuser", "-u", user, "--", "srun", "--gres=gpu:1", "--nodes=1", "--ntasks=1", "--job-name=gpufleet-proof"]
    argv += [f"--nodelist={slurm['node']}", f"--immediate={QUEUE_SECONDS}", f"--time={timeout // 60 + 1}", *options]
    result = run([*argv, "/bin/sh", "-c", ON_THE_GIVEN_GPU, python, source], QUEUE_SECONDS + timeout, cwd=os.sep)
    if not result.ok and not result.stdout and any(words in result.output for words in NO_ROOM):
        return {"proofs": [proof(NAME, SUBJECT, "busy", "Slurm had no GPU free on the node.")]}
    if not result.stdout:
        failure = finding("slurm-job-failed", f"A job of {user} could not get a GPU.", result.tail())
        return {"proofs": [proof(NAME, SUBJECT, "failed", failure["message"])], "findings": [failure]}
    results = read_probe(result.stdout, NAME)
    return dict(results, proofs=[proof(NAME, SUBJECT, item["status"], item["detail"]) for item in results["proofs"]])


def _asked(host: Host) -> Slurm:
    slurm = facts.collect(host)["slurm"]
    if not slurm:
        raise Problem("slurm-unreachable", "Slurm's controller does not answer for this node.")
    return slurm
