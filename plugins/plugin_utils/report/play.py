# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""From the variables of a play's hosts to their node records."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ...module_utils.core.findings import finding
from ..core.barrier import Barrier
from ..core.collection import plain
from ..core.node import FACTS
from ..core.purpose import Purpose
from ..core.run_state import RunState, all_findings, new_run, with_result
from . import node_files
from .membership import Listing
from .record import Record


def note_failed(hosts: Iterable[str]) -> None:
    """These hosts have their report, and leave the play for the errors in it."""
    for host in hosts:
        Barrier("reported").sign(host, {})


def dropped_hosts(variables: Mapping[str, Any]) -> list[str]:
    """Hosts that left the run without a report."""
    accounted = {*variables["ansible_play_hosts"], *Barrier("reported").entries()}
    return [str(host) for host in variables["ansible_play_hosts_all"] if host not in accounted]


def records(
    variables: Mapping[str, Any], hosts: Mapping[str, str], folder: Path, check_mode: bool, purpose: Purpose | None
) -> Iterator[Record]:
    """One record for each host, which is `finished`, `unfinished` or `dropped`. Only our playbooks give a purpose."""
    for host, state in hosts.items():
        # Facts are never templates, and reading each of them through the templar is most of a report's time.
        own = variables["hostvars"].raw_get(host)
        known = own.get("ansible_facts", {})
        run = plain(known.get("gpufleet_run"))
        if run is None and state == "finished" and node_files.file_of(folder, host).exists():
            continue
        facts = plain(known.get(FACTS)) or {}
        groups = plain(own["group_names"])
        record = node_files.new_record(host, _closed(run, state, purpose), facts, groups, check_mode)
        yield {**record, "unfinished": state == "unfinished"}


def listing(variables: Mapping[str, Any]) -> Listing:
    """The whole inventory, which --limit does not narrow. AWX gives a job only its slice, always at one path."""
    maybe_sliced = "awx_job_id" in variables or "tower_job_id" in variables
    # Through hostvars, the variables of hosts outside the run would be loaded, and their vaults opened.
    hosts = variables["hostvars"]._inventory.hosts
    return {
        str(name): None if maybe_sliced else plain(hosts[name].vars.get("inventory_file"))
        for name in variables["groups"]["all"]
    }


def _closed(run: RunState | None, state: str, purpose: Purpose | None) -> RunState:
    """Add what the node's own run state cannot know: that its run did not reach the end."""
    examined, run = run is not None, run or new_run(purpose or Purpose.SITE)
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
