# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans the node's watch."""

import posixpath
import re
from collections.abc import Iterator
from typing import TypedDict

from ....module_utils.components.health.settings import Settings, as_text
from ....module_utils.core.findings import Problem, finding
from ...core import known_findings
from ...core.inventory import FLEET
from ...planner.draft import Draft
from . import program

MAX_TIMEOUT = 300


class HealthPlan(TypedDict):
    settings: Settings
    # Whether the cluster needs the tally of cordoned nodes.
    tally: bool


def plan_health(draft: Draft) -> None:
    node, watch, wanted = draft.node, draft.node.system["health"], _settings(draft)
    if not node.system["systemd"]:
        raise Problem("health-not-running", "The watch needs a systemd timer, and the node runs no systemd.")
    drains, joins = wanted["action"] == "drain", draft.wants("kubernetes") and "kubernetes" not in node.schedulers
    draft.plan["health"] = HealthPlan(settings=wanted, tally=drains and (joins or "kubernetes" in node.schedulers))
    if drains and "kubernetes" in node.schedulers and not watch["kubectl"]:
        fix = "Install kubectl on the node, or set health_action to record."
        raise Problem("health-cannot-act", "To cordon itself the node needs kubectl, and it has none.", fix=fix)
    if drains and not (node.schedulers or joins):
        message = "health_action is drain, but the node is in no Slurm or Kubernetes cluster, so it only records."
        draft.findings.append(finding("health-cannot-act", message, fix="Nothing has to be done.", severity="info"))
    if watch["program"] != program.digest() or not watch["running"]:
        draft.will("install gpufleet-health")
    elif watch["settings"] != as_text(wanted):
        draft.will("change the settings of gpufleet-health")


def differences(draft: Draft) -> Iterator[str]:
    watch, section = draft.node.system.get("health"), draft.plan["health"]
    if watch and not watch["program"]:
        yield "it has no gpufleet-health"
    elif watch and section and watch["settings"] != as_text(section["settings"]):
        yield "gpufleet-health has other settings"


def max_drained(typed: object, fleet: int) -> int:
    match = re.fullmatch(r"\s*(\d{1,6})\s*|\s*(\d{1,3}(?:[.,]\d+)?)\s*%\s*", str(typed))
    number = float((match[1] or match[2]).replace(",", ".")) if match else 0
    if not match or not number or (match[2] and number > 100):
        message = f"health_max_drained is {typed!r}; it takes a number of nodes or a share, such as 2 or 10%."
        raise Problem("setting-invalid", message, fix="Correct it. To drain no node, set health_action to record.")
    return int(number) if match[1] else max(int(fleet * number / 100), 1)


def _settings(draft: Draft) -> Settings:
    settings = draft.settings
    if not 1 <= settings["health_timeout"] <= MAX_TIMEOUT:
        message = f"health_timeout is {settings['health_timeout']}; it must be from 1 to {MAX_TIMEOUT}."
        raise Problem("setting-invalid", message)
    fleet = draft.inventory.get(FLEET) or draft.inventory.get("all") or ()
    limit = max_drained(settings["health_max_drained"], len(fleet))
    return Settings(
        action=settings["health_action"],
        max_drained=limit if settings["health_action"] == "drain" else 0,
        timeout=settings["health_timeout"],
        metrics_dir=_metrics_dir(draft),
        expected_gpus=settings["gpufleet_expected_gpus"],
        ignore_gpus=list(draft.node.ignored),
        known_findings=known_findings.read(settings),
    )


def _metrics_dir(draft: Draft) -> str | None:
    typed = (draft.settings["health_metrics_dir"] or "").strip()
    if typed and not typed.startswith("/"):
        raise Problem("setting-invalid", f"health_metrics_dir is {typed!r}; it must be a folder's full path.")
    return posixpath.normpath(typed) if typed else next(iter(draft.node.system["health"]["metrics_folders"]), None)
