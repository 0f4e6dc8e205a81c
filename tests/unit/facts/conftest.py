import datetime

import pytest
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.finding_catalog import kinds
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.diagnosis import diagnose
from unit.fake_node import FakeNode
from unit.planning import draft_of


class Patient(FakeNode):
    """A fake node that can be diagnosed. The date is one on which branch 580 is supported."""

    today = datetime.date(2026, 12, 25)

    def findings(self, **variables):
        wanted = ALL.read_settings({"gpufleet_components": ["driver", "cuda"], **variables})
        found = diagnose(draft_of(self.node(), wanted, today=self.today))
        assert all(item["id"] in kinds() and item["fix"] for item in found)
        return found

    def verdict(self, **variables):
        """Every finding, so that a test also fails on a consequence that is reported beside its cause."""
        return [f"{item['severity']} {item['id']}" for item in self.findings(**variables)]

    def text(self):
        return "\n".join(line for item in self.findings() for line in (item["message"], *item["evidence"], item["fix"]))


@pytest.fixture
def make(tmp_path):
    """Makes a node, by default a healthy V100."""
    made = []

    def node(**options):
        made.append(Patient(tmp_path / str(len(made)), **{"driver": "580.196.07", **options}))
        return made[-1]

    return node
