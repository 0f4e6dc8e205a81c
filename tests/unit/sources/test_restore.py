"""Restoring files from the ledger, and choosing the packages that can go."""

import json

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.changes import Changes
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.module_utils.core.ledger import Ledger
from ansible_collections.gpufleet.stack.plugins.module_utils.uninstall import packages, restore
from hypothesis import given
from hypothesis import strategies as st

ORIGINAL, OURS = "a\nb\nc\nd\n", "a\nours\nc\nd\n"


class Site:
    def __init__(self, folder):
        self.folder, self.path, self.ledger = folder, folder / "etc/file", Ledger(str(folder / "ledger"))
        self.path.parent.mkdir()

    def we_write(self, text):
        Changes("cuda", False, self.ledger).edit(str(self.path), text, 0o644)

    def uninstall(self):
        restorer = restore.Restorer(self.ledger)
        restorer.restore("cuda", self.ledger.components()["cuda"], str(self.path))
        return [item["id"] for item in restorer.findings]

    def saved(self):
        return [path.read_text() for path in (self.folder / "backups").rglob("file")]


@pytest.fixture
def site(tmp_path, backups):
    return Site(tmp_path)


def test_the_original_comes_back_with_its_mode_however_often_it_is_tried(site):
    site.path.write_text(ORIGINAL)
    site.path.chmod(0o640)
    site.we_write(OURS)
    site.we_write(OURS + "more\n")
    assert site.uninstall() == site.uninstall() == []
    assert (site.path.read_text(), site.path.stat().st_mode & 0o777) == (ORIGINAL, 0o640)


@pytest.mark.parametrize("converged_since", [False, True])
def test_a_later_edit_elsewhere_in_the_file_stays(site, converged_since):
    site.path.write_text(ORIGINAL)
    site.we_write(OURS)
    site.path.write_text(OURS + "theirs\n")
    if converged_since:
        site.we_write("a\nours, newer\nc\nd\ntheirs\n")
    site.uninstall()
    assert site.path.read_text() == ORIGINAL + "theirs\n"


@pytest.mark.parametrize("converged_since", [False, True])
def test_a_later_edit_of_our_lines_is_saved_aside_with_a_warning(site, converged_since):
    site.path.write_text(ORIGINAL)
    site.we_write(OURS)
    site.path.write_text("a\nours, tuned\nc\nd\n")
    if converged_since:
        site.we_write("a\nours, tuned\nc\nd\nmore\n")
    assert site.uninstall() == ["uninstall-edits-saved"]
    assert site.path.read_text() == ORIGINAL and "tuned" in site.saved()[0]


def test_a_json_file_that_we_made_keeps_the_sites_keys(site):
    site.we_write('{"runtimes": {"nvidia": {}}, "default-runtime": "nvidia"}')
    site.path.write_text('{"data-root": "/d", "runtimes": {"nvidia": {}, "kata": {}}, "default-runtime": "nvidia"}')
    assert site.uninstall() == ["uninstall-kept"]
    assert json.loads(site.path.read_text()) == {"data-root": "/d", "runtimes": {"kata": {}}}


def test_a_lost_original_never_costs_the_file(site):
    site.path.write_text(ORIGINAL)
    site.we_write(OURS)
    next((site.folder / "ledger/originals").rglob("file")).unlink()
    assert site.uninstall() == ["uninstall-edits-saved"] and site.path.read_text() == OURS


@pytest.mark.parametrize("tree", ["/", "/opt", "/opt/x/..", "/usr/local"])
def test_a_tree_that_could_reach_other_data_is_refused(tree):
    with pytest.raises(Problem, match="cannot be a folder of ours"):
        restore.check_trees([tree])


@pytest.mark.parametrize("ours", ["file", "link"])
@pytest.mark.parametrize("theirs", ["file", "link", "mask", "folder"])
def test_what_the_site_has_put_in_place_of_ours_stays(site, ours, theirs):
    if ours == "file":
        site.we_write("# ours\nkey = 1\n")
    else:
        Changes("cuda", False, site.ledger).link(str(site.path), "our-toolkit")
    site.path.unlink()
    {
        "file": lambda: site.path.write_text("all theirs\n"),
        "link": lambda: site.path.symlink_to("their-toolkit"),
        "mask": lambda: site.path.symlink_to("/dev/null"),
        "folder": site.path.mkdir,
    }[theirs]()
    before = site.path.lstat()
    assert site.uninstall() == ["uninstall-kept"]
    assert site.path.lstat().st_ino == before.st_ino


@pytest.mark.parametrize(("target", "stays"), [("/usr/local/cuda-12.9/", False), ("/usr/local/cuda-11.8", True)])
def test_a_link_of_release_1_0_goes_only_if_it_still_leads_into_our_trees(site, target, stays):
    site.ledger.keep_original("cuda", str(site.path))
    site.ledger.add("cuda", "trees", ["/usr/local/cuda-12.9"])
    site.path.symlink_to(target)
    site.uninstall()
    assert site.path.is_symlink() is stays


class Graph:
    """Like rpm, it names only the direct dependants."""

    def __init__(self, needs):
        self.needs = needs

    def dependants(self, names):
        return sorted({user for user, used in self.needs if used in names and user not in names})


NAMES = st.sampled_from("abcdefgh")


@given(st.sets(st.tuples(NAMES, NAMES)), st.sets(NAMES))
def test_exactly_the_packages_that_nothing_else_needs_can_go(needs, ours):
    expected = set(ours)
    while needed := {used for user, used in needs if used in expected and user not in expected}:
        expected -= needed
    assert set(packages.removable(Graph(needs), ours)) == expected
