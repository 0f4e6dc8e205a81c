# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Observes a node with one module run, then plans and diagnoses on the controller."""

from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError

from ..module_utils.findings import Problem
from ..plugin_utils import catalog, kinds, settings
from ..plugin_utils.action import Action, Result
from ..plugin_utils.data import plain
from ..plugin_utils.inventory import CONTROL_PLANE, FLEET
from ..plugin_utils.lock import pins_for
from ..plugin_utils.node import FACT_KEYS, Node
from ..plugin_utils.planner.draft import Draft
from ..plugin_utils.planner.plan import READ_ONLY, make_plan
from ..plugin_utils.run_state import new_run

# Ansible imports this file once and then forks for each node, so what is read here is read once.
catalog.shipped()
kinds.kinds()
settings.specs()

PURPOSES = ["site", "doctor", "verify", "upgrade", "uninstall", "bundle"]


class ActionModule(Action):
    OPTIONS = {
        "purpose": {"type": "str", "default": "site", "choices": PURPOSES},
        "components": {"type": "list", "elements": "str"},
        "again": {"type": "bool", "default": False},
    }
    # Ansible drops the facts of a failed task, and the report needs them most for a node that is refused.
    FAILS_ON_ERROR_FINDINGS = False

    def perform(self, options: dict[str, Any]) -> Result:
        run = (options["again"] and self.fact("gpufleet_run")) or new_run(options["purpose"])
        facts: dict[str, Any] = {} if options["again"] else dict.fromkeys(FACT_KEYS)
        try:
            facts.update(self._observe_as_anyone() if options["purpose"] == "doctor" else self._observe())
            draft = self._plan(facts, options)
            run.update(findings=draft.findings, plan=run["plan"] or draft.plan)
        except Problem as problem:
            run.update(findings=kinds.completed([problem.finding]))
            run.update(reachable=problem.finding["id"] != "node-unreachable")
        errors = [item for item in run["findings"] if item["severity"] == "error"]
        tagged = self._selected_by_tags((run["plan"] or {}).get("components", []))
        return {"changed": False, "errors": errors, "tagged": tagged, "ansible_facts": dict(facts, gpufleet_run=run)}

    def _selected_by_tags(self, components: list[str]) -> list[str]:
        """Tags do not narrow the plan, since the driver has to fit the components that come later."""
        only, skipped = (plain(self.variables.get(name, ())) for name in ("ansible_run_tags", "ansible_skip_tags"))
        named = [] if "all" in only else [name for name in components if name in only]
        return [name for name in named or components if name not in skipped]

    def _observe_as_anyone(self) -> dict[str, Any]:
        """A diagnosis without root is better than none; the facts then say what could not be checked."""
        try:
            return self._observe()
        except Problem as problem:
            if problem.finding["id"] != "node-unreadable" or not self._connection.become:
                raise
        self._connection.become = None
        return self._observe()

    def _observe(self) -> dict[str, Any]:
        try:
            result = self.module("gpufleet.stack.node_facts")
        except AnsibleConnectionFailure as error:
            raise Problem("node-unreachable", "The node could not be reached.", str(error).splitlines()) from None
        except AnsibleError as error:
            result = {"failed": True, "msg": str(error)}
        if result.get("failed"):
            said = "\n".join(str(result.get(key) or "") for key in ("module_stderr", "module_stdout", "msg"))
            raise Problem("node-unreadable", "The node answered, but its facts could not be read.", said.splitlines())
        return plain(result["ansible_facts"])

    def _plan(self, facts: dict[str, Any], options: dict[str, Any]) -> Draft:
        wanted = self.settings()
        node = Node.from_facts(self.variables["inventory_hostname"], facts, tuple(self.variables["group_names"]))
        if options["purpose"] not in READ_ONLY and not node.system["root"] and not self._task.check_mode:
            raise Problem("node-unreadable", "Changing a node needs root, and this run is not root there.")
        pins = pins_for(node, wanted, self.variables.get("inventory_dir"))
        draft = Draft(node, wanted, catalog.Catalog(wanted["gpufleet_catalog"]), options["purpose"], pins)
        groups = self.variables["groups"]
        draft.inventory = {name: plain(groups[name]) for name in ("all", FLEET, CONTROL_PLANE) if name in groups}
        draft.during_upgrade = options["again"] and (self.fact("gpufleet_run") or {}).get("purpose") == "upgrade"
        return make_plan(draft, options["components"])
