# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the collection's action plugins share."""

import contextlib
import functools
from collections.abc import Iterator, Mapping
from typing import Any

from ansible.errors import AnsibleConnectionFailure
from ansible.plugins.action import ActionBase

from ...module_utils.core.findings import failure
from ...module_utils.core.outcome import as_problem
from . import settings
from .collection import plain
from .finding_catalog import completed, explained
from .node import FACTS
from .secrets import Vault, has_secret

Result = dict[str, Any]


class Action(ActionBase):
    """Subclasses state their OPTIONS and implement perform(), which may raise Problem."""

    OPTIONS: dict[str, Any] = {}
    FAILS_ON_ERROR_FINDINGS = True

    def perform(self, options: dict[str, Any]) -> Result:
        raise NotImplementedError

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> Result:
        self.variables = task_vars or {}
        result = super().run(tmp, task_vars)
        self.vault = Vault()
        options = self.vault.reveal(plain(self.validate_argument_spec(self.OPTIONS)[1]))
        try:
            result.update(self.perform(options))
        except AnsibleConnectionFailure:
            raise
        except Exception as error:
            result.update(failure(as_problem(error)))
        finally:
            self._remove_tmp_path(self._connection._shell.tmpdir)
        result = self.vault.conceal(result)
        errors = [item for item in completed(result.get("findings", ())) if item["severity"] == "error"]
        if errors and self.FAILS_ON_ERROR_FINDINGS:
            result.update(failed=True, msg="\n".join(explained(item) for item in errors))
        return result

    def resolve(self, value: Any) -> Any:
        """A variable's value, with its templates filled in."""
        return plain(self._templar.template(value))

    def settings(self) -> settings.Settings:
        """All of the user's settings, secrets included. Those of the components were checked when they were planned."""
        general = {name for name in settings.specs() if name.startswith("gpufleet_")}
        return settings.read(self.variables, self.resolve, general)

    @functools.cached_property
    def plan(self) -> dict[str, Any]:
        """Empty in a play that has made none."""
        return (self.fact("gpufleet_run") or {}).get("plan") or {}

    def facts_of(self, host: str) -> Mapping[str, Any]:
        """Another host's facts. Not through hostvars[host], which would template each of its variables."""
        return self.variables["hostvars"].raw_get(host).get("ansible_facts", {})

    def fact(self, name: str) -> Any:
        return plain(self.variables.get("ansible_facts", {}).get(name))

    def observed(self, name: str) -> Any:
        """One of the node's four facts, as the latest examination left it."""
        return plain(self.variables["ansible_facts"][FACTS][name])

    def module(self, name: str, /, **arguments: Any) -> Result:
        """Run a module on the node."""
        given = {key: value for key, value in arguments.items() if value is not None}
        with self.unlogged() if self.vault.revealed or has_secret(given) else contextlib.nullcontext():
            return dict(self._execute_module(module_name=name, module_args=given, task_vars=self.variables))

    @contextlib.contextmanager
    def unlogged(self) -> Iterator[None]:
        """Keep a module's arguments out of the node's journal, and its raw answer out of -vvv."""
        holders = (self._task, self._connection._play_context)
        before = [holder.no_log for holder in holders]
        for holder in holders:
            holder.no_log = True
        try:
            yield
        finally:
            for holder, value in zip(holders, before, strict=True):
                holder.no_log = value
