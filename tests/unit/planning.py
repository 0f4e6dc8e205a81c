"""Plans for fake nodes, for the tests of every planning step."""

import datetime

from ansible_collections.gpufleet.stack.plugins.plugin_utils.core import settings
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.catalog import Catalog
from ansible_collections.gpufleet.stack.plugins.plugin_utils.planner.draft import Draft
from ansible_collections.gpufleet.stack.plugins.plugin_utils.planner.plan import make_plan

# Which branches are supported depends on the day.
TODAY = datetime.date(2026, 12, 25)


def planned(node, purpose="site", pins=None, **variables):
    wanted = settings.read({"gpufleet_components": ["driver", "cuda"], **variables})
    return make_plan(Draft(node, wanted, Catalog(wanted["gpufleet_catalog"]), purpose, pins or {}, today=TODAY))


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
