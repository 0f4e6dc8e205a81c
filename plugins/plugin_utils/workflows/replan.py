# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Saved nodes planned again with other settings, with no node in reach."""

from collections.abc import Mapping
from typing import Any

from ...module_utils.core.findings import Problem, finding
from ..components import ALL
from ..components.driver.rules.walk import hardware_faults
from ..core import lock, settings
from ..core.catalog import Catalog
from ..core.finding_catalog import completed
from ..core.purpose import Purpose
from ..core.run_state import new_run
from ..core.secrets import NOT_SAVED, hidden
from ..planner.draft import Draft
from ..report.node_files import new_record, node_of
from ..report.record import Record
from .planning import make_plan


def replan(
    record: Record, overrides: Mapping[str, Any], purpose: Purpose = Purpose.SITE, inventory_dir: str | None = None
) -> Draft:
    """Plan a saved node with its saved settings under `overrides`, which are variables as a user gives them."""
    if not record["facts"]:
        raise Problem("facts-not-saved", "No run has read this node's facts.")
    saved = {name: value for name, value in (record["settings"] or {}).items() if name in settings.specs()}
    lost = sorted(name for name, value in saved.items() if value == NOT_SAVED and name not in overrides)
    saved = {name: value for name, value in saved.items() if name not in lost}
    wanted, node = ALL.read_settings({**saved, **overrides}), node_of(record)
    pins = lock.pins_for(node.ignoring(wanted), wanted, inventory_dir)
    draft = make_plan(
        Draft(node=node, settings=wanted, catalog=Catalog(wanted["gpufleet_catalog"]), purpose=purpose, pins=pins)
    )
    if lost:
        message = f"These were set for the node, but may hold secrets and are not saved: {', '.join(lost)}."
        draft.findings += completed([finding("variable-ignored", message, (), "Give them again.", "info")])
    return draft


def replanned_record(
    record: Record, overrides: Mapping[str, Any], purpose: Purpose, inventory_dir: str | None
) -> Record:
    """The record of a dry run on the saved facts."""
    run = new_run(Purpose.PLAN)
    try:
        draft = replan(record, overrides, purpose, inventory_dir)
        run["plan"], run["findings"] = hidden(draft.plan, draft.settings), draft.findings
    except Problem as problem:
        run["findings"] = completed([problem.finding, *(hardware_faults(node_of(record)) if record["facts"] else ())])
    except (AttributeError, KeyError, TypeError) as error:
        message = f"The saved facts lack what the planner needs ({error!r})."
        run["findings"] = completed([finding("node-file-damaged", message, severity="error")])
    fresh = new_record(record["name"], run, record["facts"] or {}, record["groups"], check_mode=True)
    return {**fresh, "facts_time": record.get("facts_time")}
