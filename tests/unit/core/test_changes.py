"""Files change atomically, once, and with their originals kept."""

import os
from pathlib import Path

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.changes import Changes
from ansible_collections.gpufleet.stack.plugins.module_utils.core.files import locked
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem


def test_the_first_original_is_the_one_kept(tmp_path, ledger):
    file = tmp_path / "site.conf"
    file.write_text("the site's\n")
    file.chmod(0o640)
    changes = Changes("driver", False, ledger)
    assert [changes.write(str(file), text) for text in ("one\n", "two\n", "two\n")] == [True, True, False]
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("two\n", 0o640)
    assert Path(ledger.components()["driver"]["files"][str(file)]["backup"]).read_text() == "the site's\n"


def test_an_edit_goes_through_the_sites_symlink(tmp_path, ledger):
    (tmp_path / "real").write_text("old")
    (tmp_path / "link").symlink_to("real")
    Changes("driver", False, ledger).edit(str(tmp_path / "link"), "new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text() == "new"


def test_check_mode_shows_a_diff_and_touches_nothing(tmp_path, ledger):
    changes = Changes("driver", True, ledger)
    changes.write(str(tmp_path / "new"), "text\n")
    changes.write(str(tmp_path / "key"), "private\n", secret=True)
    changes.link(str(tmp_path / "link"), "new")
    changes.claim("trees", "/opt/x")
    assert changes.result()["changed"]
    assert changes.result()["diff"][0]["after"] == "text\n"
    assert "private" not in str(changes.result())
    assert list(tmp_path.iterdir()) == []


def test_a_folder_is_never_replaced_by_a_link(tmp_path, ledger):
    (tmp_path / "cuda").mkdir()
    with pytest.raises(Problem, match="is a folder"):
        Changes("cuda", False, ledger).link(str(tmp_path / "cuda"), "cuda-12.9")


@pytest.mark.parametrize("text", ["{", '{"format": 2, "components": {}}'])
def test_an_unreadable_ledger_stops_a_change_and_is_left_alone(tmp_path, ledger, text):
    Path(ledger.folder).mkdir()
    Path(ledger.path).write_text(text)
    with pytest.raises(Problem, match="ledger.json cannot be read"):
        Changes("driver", False, ledger).write(str(tmp_path / "new"), "text")
    assert Path(ledger.path).read_text() == text
    assert not (tmp_path / "new").exists()


def test_a_held_lock_is_a_finding(tmp_path):
    lock = str(tmp_path / "lock")
    with locked(lock, 0), pytest.raises(Problem, match="Another run"), locked(lock, 0.2):
        pass


def test_a_mask_stays_and_what_it_leads_to_is_never_replaced(tmp_path, ledger, monkeypatch):
    """A pipe plays /dev/null, so that this test cannot harm the machine when the guard is gone."""
    os.mkfifo(tmp_path / "null")
    monkeypatch.setattr(os, "devnull", str(tmp_path / "null"))
    unit, changes = tmp_path / "unit.service", Changes("driver", False, ledger)
    unit.symlink_to("null")
    assert not any([changes.write(str(unit), "text"), changes.link(str(unit), "other"), changes.remove(str(unit))])
    with pytest.raises(Problem, match="not a plain file"):
        changes.edit(str(unit), "text")
    assert unit.is_symlink() and unit.is_fifo()


@pytest.mark.parametrize("how", ["edited", "linked"])
def test_a_file_of_ours_that_the_site_has_changed_is_not_overwritten(tmp_path, ledger, how):
    file, changes = tmp_path / "ours.conf", Changes("driver", False, ledger)
    changes.write(str(file), "one\n")
    if how == "linked":
        file.unlink()
        file.symlink_to("shared")
    file.write_text("theirs\n")
    assert not changes.write(str(file), "one\n")
    with pytest.raises(Problem, match="was changed by the site"):
        changes.write(str(file), "two\n")
    assert file.read_text() == "theirs\n"


def test_without_replace_a_file_of_the_sites_is_refused(tmp_path, ledger):
    (tmp_path / "theirs").write_text("MAKE[0]=site\n")
    changes = Changes("driver", False, ledger, replace=False)
    for change in (changes.write, changes.link):
        with pytest.raises(Problem, match="the site's own"):
            change(str(tmp_path / "theirs"), "ours")
    assert changes.write(str(tmp_path / "new"), "one") and changes.write(str(tmp_path / "new"), "two")
