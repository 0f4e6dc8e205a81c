"""A fault's life on the node, and each card's record."""

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import cards
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu.settings import declared
from lab import hardware

FIT, UNFIT = ["fit"], ["unfit", "error gpu-hardware-fault"]


def break_and_reset(node, gpu=0):
    node.xid(95, gpu=gpu)
    node.gpus[gpu]["recovery_action"] = "Reset"
    assert node.check()["status"] == "unfit"
    node.gpus[gpu]["recovery_action"] = "None"
    return node.says()


def kinds_in(node, uuid):
    return [entry["kind"] for entry in node.record(uuid)["entries"] if entry["kind"] not in ("seen", "counters")]


def test_xid_95_drains_until_the_reset_and_a_proof_and_31_never_does(watched):
    node = watched()
    node.jobs = [0]
    node.xid(31)
    assert node.says(3) == FIT and node.scheduler.reason is None
    node.xid(95)
    node.gpus[0]["recovery_action"] = "Reset"
    assert node.says() == UNFIT and "Xid 95" in node.scheduler.reason
    node.jobs = []
    assert node.says(30) == UNFIT and node.contexts() == set()
    node.gpus[0]["recovery_action"], node.jobs = "None", [0]
    assert "idle" in node.check()["faults"][0]["evidence"][-1] and node.contexts() == set()
    node.jobs = [1]
    assert node.says() == FIT and node.scheduler.reason is None
    assert node.contexts() == {node.gpus[0]["uuid"]}
    assert node.says(3) == FIT
    assert [kind for kind in kinds_in(node, node.gpus[0]["uuid"]) if kind != "finding"] == ["fault", "repaired"]


def test_a_reboot_does_not_erase_a_fault_and_a_failed_proof_keeps_it(watched):
    node = watched()
    node.xid(79)
    assert node.says() == ["unfit", "error gpu-off-bus"]
    node.reboot()
    node.gpus[0]["fault"] = "wrong"
    assert "sums are wrong" in node.check()["faults"][0]["evidence"][-1]
    node.gpus[0]["fault"] = None
    assert node.says(9) == ["unfit", "error gpu-off-bus"], "a failed proof is not tried again at once"
    assert node.says() == FIT and node.scheduler.reason is None


def test_where_the_driver_never_asked_for_a_reset_it_takes_a_quiet_time_that_each_new_xid_starts_again(watched):
    node = watched("V100", driver="470.256.02")
    node.xid(74)
    assert node.says(10) == UNFIT
    node.xid(74)
    assert node.says(15) == UNFIT and node.contexts() == set()
    assert node.says() == FIT


def test_an_old_drivers_uncorrectable_errors_wait_for_the_reset_however_long(watched):
    node = watched({"model": "V100", "ecc_errors": 1}, driver="470.256.02")
    node.xid(48)
    assert node.says(20) == UNFIT
    node.gpus[0]["ecc_errors"] = 0
    assert node.says() == FIT


def test_a_fatal_sxid_needs_a_proof_on_every_gpu(watched):
    node = watched()
    node.say("nvidia-nvswitch0: SXid (PCI:0000:c4:00.0): 20034, Fatal, Link 30 LTSSM Fault Up")
    assert node.says() == ["unfit", "error nvswitch-fault"]
    node.reboot()
    assert node.says() == FIT and len(node.contexts()) == 2


def test_a_card_that_keeps_coming_back_stays_out_until_a_person_releases_it(watched):
    node = watched()
    assert break_and_reset(node) == break_and_reset(node) == FIT
    assert break_and_reset(node) == [*UNFIT, "error gpu-keeps-failing"]
    node.reboot()
    node.moment = node.moment._replace(time=node.moment.time + 90 * 86400)
    assert "error gpu-keeps-failing" in node.says(3) and node.scheduler.reason
    assert node.check(release=True)["status"] == "fit" and node.scheduler.reason is None
    assert break_and_reset(node) == FIT


def test_faults_far_apart_and_those_of_all_cards_at_once_are_not_held_against_one(watched):
    node = watched()
    for _fault in range(3):
        assert break_and_reset(node) == FIT
        node.wait(16 * 86400)
    for _fault in range(3):
        node.xid(119), node.xid(119, gpu=1)
        assert "replace" not in str([item["fix"] for item in node.check()["faults"]])
        node.reboot()
        assert node.says() == FIT


def test_when_all_fail_after_a_driver_change_the_driver_is_blamed(watched):
    node = watched("H100")
    node.check()
    node = watched("H100", driver="580.196.07")
    node.xid(95)
    assert "worked with driver 580.178.04" in node.check()["faults"][0]["fix"]


def test_release_does_not_pass_a_gpu_that_the_driver_still_calls_broken(watched):
    node = watched({"model": "H100", "recovery_action": "Reset"})
    node.check()
    assert node.check(release=True)["status"] == "unfit" and node.contexts() == set()


def test_a_new_card_ends_the_old_ones_faults_once_it_is_proved(watched):
    node = watched()
    for _fault in range(3):
        break_and_reset(node)
    old, new = node.gpus[0]["uuid"], hardware.gpu("spare", 0, "H100")["uuid"]
    node.reboot()
    node.gpus[0]["uuid"] = new
    assert node.says() == FIT and new in node.contexts()
    assert kinds_in(node, old).count("fault") == 3 and "replaced" in kinds_in(node, old)
    assert kinds_in(node, new) == ["replaced"]


def test_a_card_that_is_gone_after_a_reboot_is_named_by_its_serial(watched):
    node = watched()
    serial = node.check()["gpus"][1]["serial"]
    gone = node.gpus.pop()
    node.reboot()
    (fault,) = node.check(3)["faults"]
    assert (fault["id"], fault["gpu"]["serial"], fault["gpu"]["uuid"]) == ("gpu-count-dropped", serial, gone["uuid"])
    assert node.check(release=True)["status"] == "fit"
    assert node.says(3) == FIT


def test_cards_that_change_places_or_addresses_are_not_missing(watched):
    node = watched()
    node.check()
    node.reboot()
    node.gpus[0]["address"], node.gpus[1]["address"] = "0000:1b:00.0", "0000:5e:00.0"
    assert node.says(3) == FIT
    assert [kinds_in(node, gpu["uuid"]) for gpu in node.gpus] == [[], []]


def test_a_lost_gpu_keeps_its_serial(watched):
    node = watched()
    serial = node.check()["gpus"][0]["serial"]
    node.gpus[0]["fault"] = "lost"
    node.xid(79)
    assert node.check()["faults"][0]["gpu"]["serial"] == serial


def test_recording_asks_no_scheduler(watched):
    node = watched(action="record")
    node.xid(95)
    assert node.says(2) == UNFIT and node.scheduler.calls == 0


@pytest.mark.parametrize("kind", ["fault", "proof"])
def test_a_record_is_bounded_and_notes_push_no_fault_out(kind):
    record = cards.new("GPU-1")
    cards.note(record, "fault", "first", 0, "n", None)
    for number in range(500):
        cards.note(record, kind, f"{number} " + "x" * 5000, number, "n", None)
    assert len(str(record)) < 10_000
    assert (record["entries"][0]["detail"] == "first") == (kind == "proof")


def test_a_gpu_gets_its_settings_again_before_its_proof(watched):
    node = watched()
    node.write(declared.PROGRAM, f"#!/bin/sh\ntest -e {node.path('contexts')} || echo set >> {node.path('calls')}\n")
    node.path(declared.PROGRAM).chmod(0o755)
    node.gpus[0]["recovery_action"] = "Reset"
    assert node.says(2) == UNFIT and not node.path("calls").exists()
    node.gpus[0]["recovery_action"] = "None"
    assert node.says(3) == FIT and node.path("calls").read_text() == "set\n"
