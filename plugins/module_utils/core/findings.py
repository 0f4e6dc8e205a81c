# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Findings, proofs and the one error type, in the form that nodes and the controller share."""

import re
from typing import Any, Dict, Iterable, List, Optional, cast

from .typed import TypedDict

MAX_EVIDENCE_LINES = 40
MAX_LINE_LENGTH = 1000

# Libraries quote only the path of a request in their errors.
_URL_QUERY = re.compile(r"""(/[^\s?"'<>/]*\?)(?=[\w%.~-])[^\s"'<>#]*[^\s"'<>#.,:;)]""")
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s]+@")


class Card(TypedDict):
    index: Optional[int]
    uuid: Optional[str]
    serial: Optional[str]
    pci_address: str


class _EveryFinding(TypedDict):
    id: str
    # Both are None until the controller has filled them in from catalog/findings.
    severity: Optional[str]
    fix: Optional[str]
    message: str
    evidence: List[str]


class Finding(_EveryFinding, total=False):
    # An error that the run is about to mend, and so shows as info.
    awaits_repair: bool
    # When an earlier run found what still stands.
    since: str
    # The one GPU that it is about.
    gpu: Card


class _EveryProof(TypedDict):
    name: str
    subject: str
    # passed, failed or busy
    status: str
    detail: str


class Proof(_EveryProof, total=False):
    """It may also hold what was measured, under names of the proof's own."""

    pci_address: Optional[str]
    # How many took part, and whether one was alone although the settings ask for several.
    nodes: int
    lacked_company: bool


def redact(text: str) -> str:
    """Hide the user, the password and the query of every URL in the text. A signed link has its token there."""
    return _URL_QUERY.sub(r"\1***", _URL_CREDENTIALS.sub("***@", text))


def finding(
    kind: str, message: str, evidence: Iterable[str] = (), fix: Optional[str] = None, severity: Optional[str] = None
) -> Finding:
    """Describe one thing that is wrong. The controller fills in a missing fix and severity from catalog/findings."""
    lines = [redact(str(line))[:MAX_LINE_LENGTH] for line in evidence if str(line).strip()]
    return {
        "id": kind,
        "severity": severity,
        "message": redact(message),
        "evidence": lines[:MAX_EVIDENCE_LINES],
        "fix": fix and redact(fix),
    }


def proof(name: str, subject: str, status: str, detail: str = "", **measured: Any) -> Proof:
    """Record what was tried (name) on what (subject). The status is passed, failed or busy."""
    return cast(Proof, dict(measured, name=name, subject=subject, status=status, detail=redact(detail)))


def noting_company(proofs: Iterable[Proof], wanted: bool) -> List[Proof]:
    """An upgrade, --limit or a busy partner leaves a node alone in a proof that is meant for several."""
    return [cast(Proof, dict(item, lacked_company=wanted and item["nodes"] == 1)) for item in proofs]


class Problem(Exception):
    """Work cannot go on. Modules, actions and the planner turn it into a finding at their edge."""

    def __init__(self, kind: str, message: str, evidence: Iterable[str] = (), fix: Optional[str] = None) -> None:
        self.finding = finding(kind, message, evidence, fix, "error")
        super().__init__(self.finding["message"])


def failure(problem: Problem) -> Dict[str, Any]:
    """The task result that stands for a problem."""
    return {"failed": True, "msg": str(problem), "findings": [problem.finding]}
