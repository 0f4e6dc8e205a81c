# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""From the variables of a play's hosts to their node records."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ...module_utils.core.findings import finding
from ..core.collection import plain
from ..core.node import FACTS
from ..core.run_state import RunState, all_findings, new_run, with_result
from . import node_files

# The role registers the action's result under this name.
RESULT = "_report_written"


def dropped_hosts(variables: Mapping[str, Any]) -> list[str]:
    """Hosts that left the run without a report; those that an earlier report failed have had theirs."""
    alive = set(variables["ansible_play_hosts"])
    gone = [str(host) for host in variables["ansible_play_hosts_all"] if host not in alive]
    return [host for host in gone if host not in variables["hostvars"].raw_get(host).get(RESULT, {}).get("errors", {})]


def records(
    variables: Mapping[str, Any], hosts: Mapping[str, str], folder: Path, check_mode: bool
) -> Iterator[node_files.Record]:
    """One record for each host, which is `finished`, `unfinished` or `dropped`."""
    purpose = plain(variables.get("_gpufleet_purpose"))
    for host, state in hosts.items():
        # Facts are never templates, and reading each of them through the templar is most of a report's time.
        own = variables["hostvars"].raw_get(host)
        known = own.get("ansible_facts", {})
        run = plain(known.get("gpufleet_run"))
        if run is None and state == "finished" and node_files.file_of(folder, host).exists():
            continue
        facts = plain(known.get(FACTS)) or {}
        yield node_files.new_record(host, _closed(run, state, purpose), facts, plain(own["group_names"]), check_mode)


def _closed(run: RunState | None, state: str, purpose: str | None) -> RunState:
    """Add what the node's own run state cannot know: that its run did not reach the end."""
    examined, run = run is not None, run or new_run(purpose or "site")
    if state == "dropped" and purpose:
        # Our playbooks rescue every failure, so only a lost connection takes a host out of them.
        item = finding("node-unreachable", "The connection was lost during the run, which is unfinished on this node.")
    elif state == "dropped":
        item = finding("run-unfinished", "A task failed or the connection was lost before the run's end.")
    elif state == "unfinished" and not any(item["severity"] == "error" for item in all_findings(run)):
        item = finding("run-unfinished", "The run has started and has not reported its end.")
    elif not examined:
        item = finding("node-not-examined", "No role has examined this node.")
    else:
        return run
    return with_result(run, {"findings": [item]})
