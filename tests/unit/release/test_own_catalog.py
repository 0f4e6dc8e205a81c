"""add_release loses nothing of the file that it writes."""

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows import own_catalog


@pytest.mark.parametrize(
    ("text", "said"),
    [("ntp: a\ngpufleet_catalog: {}\n", "holds more"), ("# ours\ngpufleet_catalog: {}\n", "comments"), ("{", "read")],
)
def test_a_file_with_anything_else_in_it_is_refused(tmp_path, text, said):
    (tmp_path / "vars.yml").write_text(text)
    with pytest.raises(Problem, match=said):
        own_catalog.read(tmp_path / "vars.yml")


def test_no_folder_is_made_that_would_hide_a_file_of_variables(tmp_path):
    (tmp_path / "all.yml").write_text("ntp: a\n")
    with pytest.raises(Problem, match=r"hide all\.yml"):
        own_catalog.read(tmp_path / "all/catalog.yml")


def test_the_sites_entries_stay_and_the_file_can_be_read_again(tmp_path):
    path = tmp_path / "catalog.yml"
    path.write_bytes(b'\xef\xbb\xbfgpufleet_catalog:\r\n  drivers: {"580.10": {files: {x86_64: {url: ours}}}}\r\n')
    published = {"files": {"x86_64": {"url": "theirs", "sha256": "a"}}}
    own_catalog.write(path, own_catalog.with_entries(own_catalog.read(path), [("drivers", "580.10", published)]))
    assert own_catalog.read(path) == {"drivers": {"580.10": {"files": {"x86_64": {"url": "ours", "sha256": "a"}}}}}
