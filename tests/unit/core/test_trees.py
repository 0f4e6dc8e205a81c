"""Of a toolkit or an environment, only our own unchanged files are ever deleted."""

import os
import shutil
import subprocess
import time

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core import deleting, trees
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.module_utils.uninstall import folders


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def held(folder):
    found = [path for path in folder.rglob("*") if path.is_file() and path.name != trees.LISTING]
    return {str(path.relative_to(folder)): path.read_text() for path in found}


@pytest.fixture
def tree(tmp_path, ledger):
    with trees.replacing(str(tmp_path / "kit"), "cuda", ledger):
        fill(tmp_path / "kit", {"bin/nvcc": "old", "lib/old.so": "old", "lib/module.py": "", "profile": "old"})
    return tmp_path / "kit"


def test_an_untouched_tree_goes_whole_with_what_python_compiled(tree, ledger):
    fill(tree, {"lib/__pycache__/module.cpython-311.pyc": ""})
    trees.remove(str(tree), ledger)
    assert not tree.exists()


def test_what_people_added_or_changed_stays(tree, ledger):
    theirs = {"lib/libcudnn.so": "theirs", "profile": "tuned", "mine/__pycache__/x.cpython-311.pyc": ""}
    fill(tree, theirs)
    assert sorted(trees.others_part(str(tree), ledger)) == sorted(theirs)
    trees.remove(str(tree), ledger)
    assert held(tree) == theirs


def test_a_tree_that_the_site_replaced_with_the_same_files_stays(tree, ledger, tmp_path):
    shutil.copytree(tree, tmp_path / "copy", ignore=shutil.ignore_patterns(trees.LISTING))
    shutil.rmtree(tree)
    (tmp_path / "copy").rename(tree)
    trees.remove(str(tree), ledger)
    assert len(held(tree)) == 4 and not trees.is_still_ours(str(tree), listed=True)


@pytest.mark.parametrize("linked", ["", "lib"])
def test_nothing_is_deleted_through_a_link(tree, ledger, tmp_path, linked):
    (tree / linked).rename(tmp_path / "moved")
    (tree / linked).symlink_to(tmp_path / "moved")
    before = held(tmp_path / "moved")
    trees.remove(str(tree), ledger)
    deleting.delete(str(tree))
    assert held(tmp_path / "moved") == before != {}


def test_nothing_is_deleted_in_a_mount(tree, ledger, monkeypatch):
    monkeypatch.setattr(deleting, "mount_points", lambda: {str(tree / "lib")})
    with pytest.raises(Problem, match="mounted"), trees.replacing(str(tree), "cuda", ledger):
        pass
    deleting.delete(str(tree))
    assert sorted(held(tree)) == ["lib/module.py", "lib/old.so"]


def test_an_update_keeps_the_sites_files_and_saves_those_that_it_displaces(tree, ledger, backups):
    fill(tree, {"lib/libcudnn.so": "theirs", "profile": "tuned"})
    with trees.replacing(str(tree), "cuda", ledger) as findings:
        fill(tree, {"bin/nvcc": "new", "profile": "new"})
    assert held(tree) == {"bin/nvcc": "new", "profile": "new", "lib/libcudnn.so": "theirs"}
    assert list(held(backups).values()) == ["tuned"] and findings[0]["id"] == "site-files-saved"
    assert trees.others_part(str(tree), ledger) == ["lib/libcudnn.so"]


def test_a_failed_update_brings_the_old_tree_back(tree, ledger):
    before = held(tree)
    with pytest.raises(OSError, match="full"), trees.replacing(str(tree), "cuda", ledger):
        fill(tree, {"bin/nvcc": "half"})
        raise OSError("full")
    assert held(tree) == before


def test_an_update_that_was_killed_loses_nothing_of_the_sites(tree, ledger):
    fill(tree, {"lib/libcudnn.so": "theirs"})
    child = os.fork()
    if not child:
        with trees.replacing(str(tree), "cuda", ledger):
            fill(tree, {"half": ""})
            os._exit(0)
    os.waitpid(child, 0)
    with trees.replacing(str(tree), "cuda", ledger):
        fill(tree, {"bin/nvcc": "new"})
    assert held(tree) == {"bin/nvcc": "new", "lib/libcudnn.so": "theirs"}


def test_a_tree_that_a_job_runs_from_is_not_replaced(tree, ledger):
    with subprocess.Popen([shutil.copy(shutil.which("sleep"), tree / "bin"), "60"]) as job:
        try:
            with pytest.raises(Problem, match="Processes are using"), trees.replacing(str(tree), "cuda", ledger):
                pass
        finally:
            job.kill()


def test_of_a_tree_from_release_1_0_the_files_that_arrived_first_are_ours(tmp_path, ledger, monkeypatch):
    monkeypatch.setattr(trees, "LONGEST_PAUSE_SECONDS", 0.5)
    ledger.add("tensorflow", "trees", [str(tmp_path / "env")])
    fill(tmp_path / "env", {"bin/python": ""})
    time.sleep(0.6)
    fill(tmp_path / "env", {"lib/mine.py": "theirs"})
    trees.remove(str(tmp_path / "env"), ledger)
    assert held(tmp_path / "env") == {"lib/mine.py": "theirs"}


@pytest.mark.parametrize("linked", [False, True])
def test_only_our_own_names_go_from_the_cache_and_none_through_a_link(tmp_path, ledger, monkeypatch, linked):
    fill(tmp_path / "scratch", {"downloads/file": "", "alice/checkpoint": ""})
    (tmp_path / "cache").symlink_to("scratch")
    monkeypatch.setattr(folders, "CACHE_DIR", str(tmp_path / ("cache" if linked else "scratch")))
    folders.Folders([], True, ledger).remove()
    assert sorted(held(tmp_path / "scratch")) == ["alice/checkpoint"] + ["downloads/file"] * linked
