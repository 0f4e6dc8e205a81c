# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The type of a node file. docs/report.md describes it for users."""

from typing import Any, TypedDict

from ...module_utils.core.findings import Finding, Proof
from ...module_utils.facts.node import Facts
from ..core.acceptance import Acceptance

# What reading a stored value of the wrong shape raises.
UNREADABLE = (AttributeError, LookupError, OverflowError, TypeError, ValueError)


class _EveryRecord(TypedDict):
    format: int
    name: str
    time: str
    purpose: str
    check_mode: bool
    reachable: bool
    groups: list[str]
    findings: list[Finding]
    proofs: list[Proof]
    settings: dict[str, Any] | None
    plan: dict[str, Any] | None
    # Earlier than `time` if the run could not observe the node.
    facts_time: str | None
    facts: Facts | None


class Record(_EveryRecord, total=False):
    """A file of 1.0.0 lacks these."""

    narrowed: bool
    unchecked: dict[str, str]
    history: dict[str, Any]
    acceptance: Acceptance | None
    # Written ahead of a run's changes, to stand if the run is cut short.
    unfinished: bool
    # An outline of the last whole run before this one.
    previous: dict[str, Any] | None
