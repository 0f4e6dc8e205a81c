# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the actions of an acceptance share: the places where the nodes of one play leave their results."""

import functools
from typing import Any, cast

from ansible.utils.display import Display

from ....module_utils.core.findings import Problem
from ....module_utils.core.text import one_line
from ...components import ALL
from ...core.action import Action, Result
from ...core.barrier import Barrier
from ...core.settings import Settings
from .entry import Entry
from .rounds import Trial

POLL_SECONDS = 30


class AcceptanceAction(Action):
    _supports_check_mode = False

    @property
    def name(self) -> str:
        return str(self.variables["inventory_hostname"])

    @functools.cached_property
    def wanted(self) -> Settings:
        return ALL.read_settings(self.variables, self.resolve)

    def place(self, *topic: Any) -> Barrier:
        return Barrier("acceptance", self._task.get_play()._uuid, *topic)

    def entry(self) -> Entry:
        return cast(Entry, self.place("entries").entry(self.name))

    def entries(self) -> dict[str, Entry]:
        """In the inventory's order, in which neighbours often share a switch."""
        signed = self.place("entries").entries()
        return {
            str(name): cast(Entry, signed[name]) for name in self.variables["ansible_play_hosts_all"] if name in signed
        }

    def trials(self) -> list[Trial]:
        """Those of all rounds so far, with their outcomes."""
        found = []
        for number, planned in self.place("rounds").entries().items():
            outcomes = self.place("outcomes", number).entries()
            for trial in planned["trials"]:
                found.append(
                    cast(
                        Trial,
                        {**trial, "outcomes": {name: outcomes[name] for name in trial["members"] if name in outcomes}},
                    )
                )
        return found

    def on_the_node(self, **arguments: Any) -> Result:
        result = self.module("gpufleet.stack.acceptance_test", **arguments)
        if result.get("failed"):
            cause = (result.get("findings") or [{"id": "task-failed", "evidence": []}])[0]
            raise Problem(cause["id"], str(result.get("msg")), cause["evidence"])
        return result

    def wait_for(self, test: str, label: str) -> Result:
        """The test ends by itself, and the module says so if it was killed."""
        while (result := self.on_the_node(collect=test, wait=POLL_SECONDS)["result"]).get("running"):
            self.say(f"{self.name}: {label}: {result['progress']}")
        return dict(result)

    def say(self, text: str) -> None:
        Display().display(one_line(text))
