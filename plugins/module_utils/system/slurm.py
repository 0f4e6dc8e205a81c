# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Asking Slurm about this node, from the node itself."""

import re
import socket
from typing import Set, Tuple

from ..core.commands import require, run

OUT = {"DRAIN", "DRAINED", "DRAINING", "DOWN", "FAIL", "FAILING"}
INVALID = "INVALID_REG"
TIMEOUT = 120


def node_name(timeout: float = 30) -> str:
    """Given no name, scontrol also tries the host's other ones."""
    return (run(["scontrol", "show", "aliases"], timeout).stdout.split() or [socket.gethostname().split(".")[0]])[0]


def status(name: str, timeout: float = TIMEOUT) -> Tuple[Set[str], str]:
    """The node's state with its flags, and why."""
    text = call("scontrol", "show", "node", name, timeout=timeout)
    flags, reason = re.search(r"\bState=(\S*)", text), re.search(r"^\s*Reason=(.*)", text, re.MULTILINE)
    return set(re.findall(r"[A-Z_]+", flags.group(1) if flags else "")), reason.group(1) if reason else ""


def call(*argv: str, timeout: float = TIMEOUT) -> str:
    return require(run(argv, timeout), "drain-failed", "Slurm refused: {0}".format(" ".join(argv))).stdout
