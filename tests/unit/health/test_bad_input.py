"""Whatever keeps the watch from knowing is unknown, with its reason, and drains nothing."""

import errno
import fcntl
import json
import os
import shutil
from pathlib import Path

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.driver import places
from ansible_collections.gpufleet.stack.plugins.module_utils.components.health import settings, store
from ansible_collections.gpufleet.stack.plugins.module_utils.core.files import locked
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

FOLDERS = settings.Folders()
STATE = FOLDERS.state + "/state.json"


def unknown(node, reason):
    verdict = node.check()
    assert (verdict["status"], node.scheduler.reason) == ("unknown", None), verdict
    assert reason in " ".join(verdict["unknown"])
    return verdict


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: b"",
        lambda text: text[:90],
        lambda text: b"\0" * 99,
        lambda text: b"[]",
        lambda text: text.replace(b'"slots": {', b'"slots": {"x": 1, '),
    ],
)
@pytest.mark.parametrize("of_a_card", [False, True])
def test_a_damaged_file_is_set_aside(watched, damage, of_a_card):
    node = watched()
    node.check()
    path = node.path(f"{FOLDERS.state}/cards/{node.gpus[0]['uuid']}.json" if of_a_card else STATE)
    damaged = damage(path.read_bytes()).replace(b'"kind": "seen"', b'"kind": 5')
    path.write_bytes(damaged)
    unknown(node, "is damaged")
    assert path.with_suffix(".json.damaged").read_bytes() == damaged
    assert node.says() == ["fit"]


def test_a_lost_state_neither_revives_a_proved_xid_nor_strands_a_drained_node(watched):
    node = watched()
    node.xid(95)
    assert node.says(17) == ["fit"]
    node.write(STATE, "{")
    unknown(node, "is damaged")
    assert node.says() == ["fit"]

    node.xid(79)
    node.check()
    node.reboot()
    node.write(STATE, "{")
    node.gpus[1]["fault"] = "wrong"
    assert node.says(4) == ["unfit", "error health-fault-open"] and node.scheduler.reason
    node.gpus[1]["fault"] = None
    assert node.says(10) == ["fit"] and node.scheduler.reason is None


def test_a_state_of_a_newer_format_is_left_alone(watched):
    node = watched()
    node.write(STATE, '{"format": 2}')
    unknown(node, "has format 2")
    assert node.path(STATE).read_text() == '{"format": 2}'


def test_a_full_disk_drains_nothing_even_with_a_fault(watched, monkeypatch):
    def full(path, _content):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)

    node = watched()
    node.check()
    with monkeypatch.context() as patch:
        patch.setattr(store, "write_atomically", full)
        unknown(node, "No space left on device")
        node.xid(95)
        assert node.check()["status"] == "unfit" and node.scheduler.reason is None
    assert node.check()["status"] == "unfit" and node.scheduler.reason


@pytest.mark.parametrize("step", [-86400, 3600])
def test_a_clock_that_jumps(watched, step):
    node = watched()
    node.check()
    node.moment = node.moment._replace(time=node.moment.time + step)
    unknown(node, "clock has jumped")
    assert node.says() == ["fit"]


def test_a_check_that_doubts_its_own_memory_leaves_the_drain_to_the_next(watched):
    node = watched()
    node.check()
    node.xid(95)
    node.write(STATE, "{")
    assert node.check()["status"] == "unfit" and node.scheduler.reason is None
    assert node.check()["status"] == "unfit" and node.scheduler.reason


def test_a_jump_of_the_clock_is_no_quiet_time(watched):
    node = watched()
    node.xid(74)
    node.check()
    node.moment = node.moment._replace(time=node.moment.time + 86400)
    assert node.says(2)[0] == "unfit"


def test_a_log_that_rotates_loses_no_xid_and_counts_none_twice(watched):
    node = watched()
    for number in range(40):
        node.say(f"eth0: line {number}")
    node.xid(31)
    node.check()
    node.log = node.log[500:]
    node.xid(95)
    verdict = node.check()
    assert verdict["status"] == "unfit" and verdict["unknown"] == [] and "times" not in str(verdict)
    node.log = ""
    assert node.check()["status"] == "unfit"


def test_a_flooded_or_unreadable_log(watched):
    node = watched()
    node.say("first")
    node.check()
    node.log = "".join(f"[{number}.0] audit: denied\n" for number in range(100_000))
    unknown(node, "flooded or cleared")
    assert node.says() == ["fit"]
    node.log = None
    unknown(node, "dmesg: No such file")


def test_a_flood_of_xids_keeps_the_state_small(watched):
    node = watched()
    for number in range(20_000):
        node.xid(13, f"pid={number}, name=job, Graphics SM Warp Exception on (GPC {number % 7}, TPC {number}, SM 0)")
    assert node.check()["status"] == "fit" and node.path(STATE).stat().st_size < 10_000


def test_damaged_settings_only_record(watched):
    node = watched()
    node.write(settings.SETTINGS, '{"action": "drain", "max_drained": "many"}')
    unknown(node, "max_drained has a value of the wrong kind")


def test_a_hung_driver_is_unknown_at_first_and_then_one_fault(watched):
    node = watched(timeout=1)
    node.xid(95)
    assert node.says(17) == ["fit"]
    node.hangs = True
    unknown(node, "NVML did not answer within 1 s")
    assert node.says(2) == ["unfit", "error gpu-init-failed"]
    node.hangs = False
    assert node.says() == ["fit"]


def test_no_second_child_joins_one_that_is_stuck(watched, monkeypatch):
    node = watched()
    node.check()
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("a child was started"))
    with open(node.path(FOLDERS.driver_lock), "ab") as stuck:
        fcntl.flock(stuck, fcntl.LOCK_EX)
        unknown(node, "still stuck")


def test_a_driver_that_is_not_loaded_is_not_loaded_by_us(watched, monkeypatch):
    node = watched()
    node.loaded = None
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("NVML was opened"))
    assert node.says(3) == ["unfit", "error driver-not-loaded"]


def test_libraries_of_another_version(watched):
    node = watched()
    node.loaded = "580.95.05"
    assert node.says(3) == ["unfit", "error driver-library-mismatch"]


@pytest.mark.parametrize("sign", ["phase", "suspended", "installer"])
def test_it_pauses_while_the_driver_is_changed(watched, monkeypatch, sign):
    node = watched()
    node.xid(95)
    monkeypatch.setattr(os, "fork", lambda: pytest.fail("NVML was opened"))
    node.write(places.UPGRADE_STATE, json.dumps({"format": 1, "phase": "swapping" if sign == "phase" else None}))
    if sign == "suspended":
        node.write(places.SUSPENDED, "{}")
    with locked(str(node.path(places.DRIVER_LOCK if sign == "installer" else "/run/other")), 0):
        assert unknown(node, "Paused")["paused"]


@hypothesis_settings(derandomize=True, max_examples=100, database=None, deadline=None)
@given(
    st.binary(max_size=60)
    | st.recursive(st.none() | st.text(), st.lists).map(lambda value: json.dumps({"format": value}).encode())
)
def test_no_content_is_believed_without_its_checksum(tmp_path_factory, content):
    path = tmp_path_factory.mktemp("store") / "state.json"
    path.write_bytes(content)
    with pytest.raises(store.Unusable):
        store.read(str(path))


def test_the_files_of_format_1_still_hold_their_fault(watched):
    """Never make the folder anew to have this pass."""
    node = watched()
    shutil.copytree(Path(__file__).parents[1] / "release/format_1/node/health", node.path(FOLDERS.state))
    node.moment = node.moment._replace(time=node.moment.time + 3600, boot="later")
    verdict = node.check()
    assert verdict["unknown"] == [] and [item["id"] for item in verdict["faults"]] == [
        "gpu-hardware-fault",
        "gpu-keeps-failing",
    ]
