"""Plans for fake nodes, for the tests of every planning step."""

import datetime

from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.catalog import Catalog
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.purpose import Purpose
from ansible_collections.gpufleet.stack.plugins.plugin_utils.planner.draft import Draft
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.planning import make_plan

# Which branches are supported depends on the day.
TODAY = datetime.date(2026, 12, 25)


def draft_of(node, wanted, purpose="site", today=TODAY, **more):
    catalog = Catalog(wanted["gpufleet_catalog"])
    return Draft(node=node, settings=wanted, catalog=catalog, purpose=Purpose(purpose), today=today, **more)


def planned(node, purpose="site", pins=None, **variables):
    wanted = ALL.read_settings({"gpufleet_components": ["driver", "cuda"], **variables})
    return make_plan(draft_of(node, wanted, purpose, pins=pins or {}))


def errors(draft):
    return {item["id"]: item["message"] for item in draft.findings if item["severity"] == "error"}


def accepted(node, **variables):
    draft = planned(node, **variables)
    assert errors(draft) == {}
    return draft.plan


def refused(node, kind, **variables):
    """The message of the one finding that stops the node."""
    found = errors(planned(node, **variables))
    assert list(found) == [kind], found
    return found[kind]
