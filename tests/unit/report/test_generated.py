"""The generated reference pages, and the execution environment's definition."""

import re
import shutil
import subprocess

import pytest
import yaml
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core import finding_catalog, settings
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.collection import ROOT
from lab.playbook import tool


@pytest.fixture(autouse=True)
def _tools(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")


def test_every_finding_has_one_anchor_with_its_fix():
    import findings_page

    entries = re.findall(r"^### (\S+)\n\n.+\n\nFix: .+$", findings_page.page(), re.MULTILINE)
    assert sorted(entries) == sorted(finding_catalog.kinds())


def test_every_variable_has_a_row_of_four_cells():
    import variables_page

    rows = [re.split(r"(?<!\\)\|", line)[1:-1] for line in variables_page.page().splitlines() if line.startswith("| `")]
    assert {len(row) for row in rows} == {4}
    assert {row[0].strip(" `") for row in rows} >= set(settings.specs())


def test_ansible_builder_turns_the_definition_into_a_context_that_holds_the_collection(tmp_path):
    galaxy = yaml.safe_load((ROOT / "galaxy.yml").read_text())
    (tmp_path / "{namespace}-{name}-{version}.tar.gz".format(**galaxy)).touch()
    shutil.copy(ROOT / "execution-environment.yml", tmp_path)
    subprocess.run([tool("ansible-builder"), "create"], cwd=tmp_path, check=True, timeout=300)
    build = tmp_path / "context/_build"
    [collection] = yaml.safe_load((build / "requirements.yml").read_text())["collections"]
    assert (build / collection["name"]).is_file()
