# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks the sources of the examined nodes' plans, from the controller, and says how each has fared."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ..module_utils.core.findings import Finding, finding
from ..module_utils.core.outcome import as_problem
from ..module_utils.core.text import one_line
from ..plugin_utils.core import settings
from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.collection import plain
from ..plugin_utils.core.node import FACTS
from ..plugin_utils.report import terminal
from ..plugin_utils.report.node_files import new_record
from ..plugin_utils.sources.addresses import through_proxy
from ..plugin_utils.workflows import source_check
from ..plugin_utils.workflows.bundle.needs import Needs

AT_ONCE = 4


class ActionModule(Action):
    _requires_connection = False

    def perform(self, options: dict[str, Any]) -> Result:
        wanted, needs = self.settings(), self._needs()
        checks = source_check.checks(needs, wanted)
        with through_proxy(wanted), ThreadPoolExecutor(AT_ONCE) as pool:
            faults = [fault for fault in pool.map(_attempt, checks) if fault]
        terminal.show(
            f"{len(checks) - len(faults)} of {len(checks)} sources are right. Nodes planned: {len(needs.drafts)}."
        )
        errors = [item for item in needs.findings if item["severity"] == "error"]
        return {"changed": False, "checked": [check.subject for check in checks], "findings": faults + errors}

    def _needs(self) -> Needs:
        needs = Needs()
        for host in map(str, self.variables["ansible_play_hosts_all"]):
            known, own = self.facts_of(host), self.variables["hostvars"][host]
            run, facts = plain(known.get("gpufleet_run")), plain(known.get(FACTS))
            if not run or not run["plan"]:
                causes = [item["message"] for item in run["findings"]] if run else []
                needs.findings.append(finding("node-not-examined", f"{host} has no plan.", causes, severity="error"))
                continue
            given = {name: plain(own[name]) for name in settings.specs() if name in own}
            needs.add_node(
                new_record(host, run, facts, plain(own["group_names"])), given, plain(own.get("inventory_dir"))
            )
        return needs


def _attempt(check: source_check.Check) -> Finding | None:
    try:
        terminal.show("ok      " + one_line(f"{check.subject}: {check.run()}"))
    except Exception as error:
        terminal.show("FAILED  " + one_line(check.subject))
        fault = as_problem(error).finding
        return {**fault, "message": f"{check.subject}: {fault['message']}"}
    return None
