# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Taking the node out of its schedulers' service while it has a fault, and putting it back."""

import re
from typing import Any, Callable, Dict, List, Tuple

from ...core.findings import Finding, Problem, finding
from ...system.host import Host
from .faults import Faults
from .settings import Settings
from .state import State

MAX_REASON = 200


def schedulers(host: Host) -> Dict[str, Any]:
    # Most checks ask no scheduler, and a zipapp compiles each file anew at each start.
    from ...system import membership
    from .kubernetes import Kubernetes
    from .slurm import Slurm

    return {name: {"slurm": Slurm, "kubernetes": Kubernetes}[name](host) for name in membership.schedulers(host)}


def act(
    host: Host, settings: Settings, state: State, faults: Faults, save: Callable[[], bool]
) -> Tuple[Dict[str, str], List[Finding]]:
    """What became of the node in each scheduler that was asked, and what went wrong."""
    drains = settings["action"] == "drain"
    if not (state["drained"] or (drains and (faults.open or state["drained"] is None))):
        return {}, []
    outcomes, problems, members = {}, [], schedulers(host)
    if state["drained"] is None:
        try:
            state["drained"] = _forgotten_drains(members, faults)
        except Problem as problem:
            return dict.fromkeys(members, "unchecked"), [_cannot_act("its scheduler", problem)]
    drained = [name for name in state["drained"] or () if name in members]
    # Noted before it is done, so that a check that is killed leaves no drain that nobody will lift.
    state["drained"] = drained = list(members) if drains and faults.open else drained
    if not save():
        return {}, []
    for name in list(drained):
        try:
            if not faults.open:
                members[name].put_back()
                drained.remove(name)
            elif drains:
                outcomes[name] = members[name].take_out(_reason(faults), settings["max_drained"])
        except Problem as problem:
            outcomes[name] = "unchecked"
            problems.append(_cannot_act(name, problem))
    if "limit" in outcomes.values():
        message = f"The node stays in service, because {settings['max_drained']} are out already."
        problems.append(finding("health-limit-reached", message))
    save()
    return outcomes, problems


def _forgotten_drains(members: Dict[str, Any], faults: Faults) -> List[str]:
    """After the state was lost, a drain of ours stands for a fault that has yet to be proved gone."""
    reasons = {name: scheduler.our_reason() for name, scheduler in members.items()}
    for reason in filter(None, reasons.values()) if not faults.open else ():
        message = "The node was taken out for a fault whose record is lost."
        faults.begin(
            finding("health-fault-open", message, [reason], "Nothing: it returns once a proof passes.", "error")
        )
    return [name for name, reason in reasons.items() if reason]


def _reason(faults: Faults) -> str:
    """Only plain characters, since it passes through the schedulers' own parsers and tables."""
    items = [fault["finding"] for fault in sorted(faults.open.values(), key=lambda fault: fault["since"])]
    serial = items[0]["gpu"]["serial"] if "gpu" in items[0] else None
    text = f"{items[0]['id']}: {items[0]['message'].rstrip('.')}" + (f", serial {serial}" if serial else "")
    more = f", and {len(items) - 1} more" if items[1:] else ""
    return re.sub(r"[^\w .,:()/-]", " ", text, flags=re.ASCII)[:MAX_REASON] + more


def _cannot_act(name: str, problem: Problem) -> Finding:
    message = f"The watch only records, because it cannot act through {name}."
    return finding("health-cannot-act", message, [problem.finding["message"], *problem.finding["evidence"]])
