# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Observes a node with one module run, then plans and diagnoses on the controller."""

from collections.abc import Iterable
from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError

from ..module_utils.components.environments.facts import subject
from ..module_utils.core.findings import Finding, Problem
from ..module_utils.core.outcome import as_problem
from ..plugin_utils.components import ALL
from ..plugin_utils.components.driver.rules.walk import hardware_faults
from ..plugin_utils.components.environments import usability
from ..plugin_utils.core import catalog, finding_catalog, settings, spelling, tags
from ..plugin_utils.core.action import Action, Result
from ..plugin_utils.core.collection import plain
from ..plugin_utils.core.inventory import CONTROL_PLANE, FLEET
from ..plugin_utils.core.lock import pins_for
from ..plugin_utils.core.node import FACT_KEYS, FACTS, Node, as_ansible_facts
from ..plugin_utils.core.purpose import READ_ONLY, Purpose
from ..plugin_utils.core.run_state import RunState, new_run
from ..plugin_utils.core.secrets import hidden
from ..plugin_utils.planner.draft import Draft
from ..plugin_utils.workflows.planning import make_plan
from ..plugin_utils.workflows.rollout import lease

# Ansible imports this file once and then forks for each node, so what is read here is read once.
catalog.shipped()
finding_catalog.kinds()
settings.specs()

PURPOSES = [purpose.value for purpose in Purpose if purpose is not Purpose.PLAN]
# The node works, so what it has is still worth proving.
FAIL_AFTER_THE_PROOFS = ("inventory-drift", "driver-below-minimum")


class ActionModule(Action):
    OPTIONS = {
        "purpose": {"type": "str", "default": "site", "choices": PURPOSES},
        "components": {"type": "list", "elements": "str"},
        "drained": {"type": "bool", "default": False},
        "again": {"type": "bool", "default": False},
    }
    # Ansible drops the facts of a failed task, and the report needs them most for a node that is refused.
    FAILS_ON_ERROR_FINDINGS = False

    def perform(self, options: dict[str, Any]) -> Result:
        purpose, self.drained = Purpose(options["purpose"]), options["drained"]
        run: RunState = (options["again"] and self.fact("gpufleet_run")) or new_run(purpose)
        facts: dict[str, Any] = {}
        try:
            if options["again"] and _had_nothing_to_do(run):
                facts = self.fact(FACTS)
            else:
                facts = self._observe_as_anyone() if purpose is Purpose.DOCTOR else self._observe()
                if "gpu_settings" in (options["components"] or ALL.switched_on(self.variables, self.resolve)):
                    facts["gpu_node"]["gpu_settings"] = self._gpu_settings()
                self._add_python_paths(facts["gpu_node"], options["again"])
            draft = self._draft(facts, purpose, options["components"], run)
            run["plan"] = run["plan"] or hidden(draft.plan, draft.settings, self.vault.stand_in)
            # What was said of the choice of a version cannot be seen on the node afterwards.
            chosen = [
                item for item in run["findings"] if finding_catalog.kinds().get(item["id"], {}).get("of_the_plan")
            ]
            run["findings"] = finding_catalog.completed(chosen + draft.findings)
        except Exception as error:
            problem = as_problem(error)
            faults = hardware_faults(self._node(facts)) if facts else []
            run["findings"] = finding_catalog.completed([problem.finding, *faults])
            run["reachable"] = problem.finding["id"] != "node-unreachable"
        errors = [item for item in run["findings"] if item["severity"] == "error"]
        if purpose is Purpose.VERIFY:
            errors = [item for item in errors if not _lets_proofs_run(item, run, options["components"])]
        components = (run["plan"] or {}).get("components", [])
        # A tag such as verify names no component, and so leaves them all.
        tagged = self._select(components) or [c for c in components if c not in self.variables["ansible_skip_tags"]]
        if not options["again"]:
            run["selected"], run["narrowed"] = tagged, tagged != components
        known = as_ansible_facts(facts or dict.fromkeys(FACT_KEYS)) if facts or not options["again"] else {}
        return {"changed": False, "errors": errors, "ansible_facts": dict(known, gpufleet_run=run)}

    def _select(self, components: Iterable[str]) -> list[str]:
        """Tags do not narrow a plan to install, since the driver has to fit the components that come later."""
        only, skipped = (plain(self.variables.get(name, ())) for name in ("ansible_run_tags", "ansible_skip_tags"))
        return tags.selected(components, only, skipped, plain(self._task.tags))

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

    def _gpu_settings(self) -> Any:
        result = self.module("gpufleet.stack.gpu_settings")
        if "found" not in result:
            raise Problem("node-unreadable", "The GPUs' settings could not be read.", [str(result.get("msg"))])
        return plain(result["found"])

    def _add_python_paths(self, system: dict[str, Any], again: bool) -> None:
        """They are read once in a run: we change nothing of them, and a drained node should not wait for them."""
        if not settings.listed("gpufleet_python_paths", self.variables, self.resolve):
            return
        wanted, before = self.settings(), (again and self.fact(FACTS) or {}).get("gpu_node") or {}
        if before.get("python_paths") is not None:
            gaps = {what: why for what, why in before["unchecked"].items() if what.startswith(subject(""))}
            result = {"environments": before["python_paths"], "unchecked": gaps}
        else:
            patterns, timeout = usability.patterns(wanted), wanted["gpufleet_python_paths_timeout"]
            result = plain(self.module("gpufleet.stack.python_paths", patterns=patterns, timeout=timeout))
        system["python_paths"] = result.get("environments")
        system["unchecked"].update(result.get("unchecked", {"gpufleet_python_paths": str(result.get("msg"))}))

    def _node(self, facts: dict[str, Any]) -> Node:
        return Node.from_facts(self.variables["inventory_hostname"], facts, tuple(self.variables["group_names"]))

    def _draft(self, facts: dict[str, Any], purpose: Purpose, only: list[str] | None, run: RunState) -> Draft:
        node = self._node(facts)
        wanted = ALL.read_settings(self.variables, self.resolve, only)
        if purpose not in READ_ONLY and not node.system["root"] and not self._task.check_mode:
            raise Problem("node-unreadable", "Changing a node needs root, and this run is not root there.")
        pins = pins_for(node.ignoring(wanted), wanted, self.variables.get("inventory_dir"))
        draft = Draft(node=node, settings=wanted, catalog=catalog.Catalog(wanted["gpufleet_catalog"]), purpose=purpose)
        draft.pins, draft.select = pins, self._select
        groups = self.variables["groups"]
        draft.inventory = {name: plain(groups[name]) for name in ("all", FLEET, CONTROL_PLANE) if name in groups}
        draft.during_upgrade = bool((run["plan"] or {}).get("upgrade") and node.system.get("upgrade"))
        holder, takes_over = (
            node.system.get("lease"),
            purpose is Purpose.UPGRADE and wanted["gpufleet_upgrade_take_over"],
        )
        draft.lease_holder = holder if holder and lease.blocks(holder, takes_over) else None
        draft.drained = self.drained
        draft.components_named = purpose in READ_ONLY and self._names_components(wanted)
        make_plan(draft, only)
        in_use = ALL.variables_in_use(draft.plan["components"])
        ignored = spelling.ignored(self.variables, wanted, settings.specs(), in_use)
        draft.findings = finding_catalog.completed([*draft.findings, *ignored])
        return draft

    def _names_components(self, wanted: settings.Settings) -> bool:
        """The roles' defaults are among a task's variables, but not among the host's own."""
        name = "gpufleet_components"
        if wanted[name] != settings.specs()[name]["default"]:
            return True
        return name in self.variables["hostvars"].raw_get(self.variables["inventory_hostname"])


def _had_nothing_to_do(run: RunState) -> bool:
    """Whether `site` found a node without faults and planned no change, so that the facts still hold for its proofs."""
    plan = run["plan"] or {}
    faults = [item for item in run["findings"] if item["severity"] != "info" or item.get("awaits_repair")]
    return run["purpose"] == Purpose.SITE and plan.get("changes") == plan.get("packages") == faults == []


def _lets_proofs_run(error: Finding, run: RunState, proved: list[str] | None) -> bool:
    """Besides those, site proves a new driver before it comes to the faults of its other components."""
    plan = run["plan"] or {}
    to_come = set(plan["components"]) - {"driver"} if plan.get("replaces_driver") and proved == ["driver"] else set()
    return error["id"] in FAIL_AFTER_THE_PROOFS or not to_come.isdisjoint(
        finding_catalog.kinds().get(error["id"], {}).get("repaired_by", ())
    )
