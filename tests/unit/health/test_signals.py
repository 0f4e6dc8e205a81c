"""What the node's watch reads through NVML, and the false alarms and misses that its peers have had."""

import pytest

FIT = ["fit"]
HEALTHY_FABRIC = {"fabric_state": 3, "fabric_mask": 0x1AA, "fabric_summary": 1}


@pytest.mark.parametrize(
    ("model", "driver"),
    [
        ("V100", "440.64.00"),
        ("T4", "470.256.02"),
        ("A100", "470.256.02"),
        ("L40S", "535.247.01"),
        ("H100", "550.163.01"),
        ("B200", "580.178.04"),
    ],
)
def test_a_healthy_node_is_fit_and_no_context_is_made(watched, model, driver):
    node = watched(model, model, driver=driver)
    assert node.says(4) == FIT
    assert node.contexts() == set() and node.scheduler.calls == 1


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"field_230_0": 1}, "error gpu-hardware-fault"),
        ({"field_230_0": 4}, "error gpu-hardware-fault"),
        ({"field_230_0": 3}, "warning gpu-hardware-fault"),
        ({"field_230_0": 5}, "warning gpu-hardware-fault"),
        ({"nvmlDeviceGetTemperature": 16}, "error gpu-hardware-fault"),
        ({"remap_failed": 1}, "error gpu-hardware-fault"),
        ({"unrepairable": 1}, "error gpu-hardware-fault"),
        ({"sram_exceeded": 1}, "error gpu-hardware-fault"),
        ({"remapped": 512}, "error gpu-hardware-fault"),
        ({"remapped": 9}, None),
        ({"remap_pending": 1}, "warning gpu-hardware-fault"),
        ({"tpc_repair_pending": 1}, "warning gpu-hardware-fault"),
        ({"nvmlDeviceValidateInforom": 14}, "warning gpu-hardware-fault"),
        ({"field_4_0": 2}, "warning gpu-hardware-fault"),
        ({"field_4_0": 2, "remapped": 1}, None),
        ({"field_5_0": 20_000_000}, "warning gpu-hardware-fault"),
        ({"every": 15}, "error gpu-off-bus"),
        ({"nvmlDeviceGetHandleByIndex_v2": 999}, "error gpu-init-failed"),
        ({"reasons": 0x48, "temperature": 93}, "error gpu-slowdown"),
        ({"reasons": 0x88}, "error gpu-slowdown"),
        ({"reasons": 0x20, "temperature": 88}, "warning gpu-slowdown"),
        ({"reasons": 0x21, "temperature": 35}, None),
        ({"reasons": 0x5}, None),
        ({"width": 8}, "warning pcie-link-narrow"),
        ({"generation": 1}, None),
        ({"generation": 3, "utilization": 100}, "warning pcie-link-slow"),
        ({"links": "0" * 18}, "error nvlink-down"),
        ({"links": None}, "error nvlink-down"),
        ({"links": "1" * 17 + "0"}, "warning nvlink-down"),
        ({"links": "1" * 17 + "0", "field_165_17": 2}, None),
        ({"field_220_3": 15 << 8 | 255}, None),
        ({"field_220_3": 2 << 8 | 9}, "warning nvlink-errors"),
        ({"field_161_0": 5000, "field_94_0": 70000}, None),
        (HEALTHY_FABRIC, None),
        (HEALTHY_FABRIC | {"fabric_status": 23}, "error fabric-fault"),
        (HEALTHY_FABRIC | {"fabric_mask": 0x19A}, "error fabric-fault"),
        (HEALTHY_FABRIC | {"fabric_mask": 0x4AA}, "error fabric-fault"),
        (HEALTHY_FABRIC | {"fabric_mask": 0x1A9}, "warning fabric-fault"),
        (HEALTHY_FABRIC | {"fabric_summary": 2}, "error fabric-fault"),
        ({"fabric_state": 2}, "error fabric-manager"),
        ({"mig": 1, "links": "0" * 18}, "warning mig-without-instances"),
        ({"virtualization": 2, "licensed": 0}, "warning vgpu-unlicensed"),
        ({"virtualization": 2, "licensed": 1}, None),
    ],
)
def test_each_signal(watched, values, said):
    node = watched("H100", {"model": "H100", "nvml": values})
    unfit = said and said.startswith("error")
    assert node.says(3) == (["unfit" if unfit else "fit", said] if said else FIT)
    assert bool(node.scheduler.reason) == bool(unfit)


@pytest.mark.parametrize("driver", ["535.247.01", "550.163.01"])
def test_older_forms_of_the_fabric_give_its_status_too(watched, driver):
    node = watched({"model": "H100", "nvml": {"fabric_state": 3, "fabric_status": 23}}, driver=driver)
    assert "Status: Insufficient Resources" in node.check(3)["faults"][0]["evidence"]


def test_a_finding_names_its_gpu_four_ways(watched):
    node = watched()
    node.xid(95, gpu=1)
    (fault,), gpu = node.check()["faults"], node.gpus[1]
    assert fault["message"].startswith(f"GPU 1 (NVIDIA H100 80GB HBM3) at {gpu['address']} ")
    assert fault["evidence"][0] == f"UUID {gpu['uuid']}, serial {fault['gpu']['serial']}"
    assert fault["gpu"]["serial"].startswith("165") and fault["fix"].startswith("Admin: ")


def test_cards_without_a_bridge_and_boards_that_end_at_twelve_links(watched):
    bridged, alone = ({"model": "A100", "device": 0x20B5, "nvlinks": digit * 12} for digit in "10")
    assert watched(bridged, bridged, alone, "A100", "A100").says(3) == FIT


def test_one_slowdown_during_a_change_of_clocks_is_none(watched):
    node = watched()
    for _change in range(2):
        node.gpus[0]["throttle"] = ["hw_slowdown"]
        assert node.says() == FIT
        node.gpus[0]["throttle"] = []
        assert node.says(5) == FIT


@pytest.mark.parametrize(
    ("field", "step", "said"),
    [
        ("field_94_0", 31, []),
        ("field_94_0", 32, ["warning pcie-replays"]),
        ("field_161_4", 1, ["warning nvlink-errors"]),
        ("field_59_0", 1, ["warning nvlink-errors"]),
        ("field_163_4", 10, []),
        ("field_163_4", 6000, ["error nvlink-errors"]),
    ],
)
def test_counters_are_judged_by_their_rate(watched, field, step, said):
    node = watched()
    for minute in range(4):
        node.gpus[0]["nvml"] = {field: 900 + step * minute}
        found = node.says()
    assert found[1:] == said
    node.gpus[0]["nvml"] = {field: 0}
    assert node.says() == FIT


def test_one_failed_query_is_unknown_and_drains_nothing(watched):
    node = watched()
    for values in ({"every": 999}, {"nvmlDeviceGetHandleByIndex_v2": 999}, {"every": 15}):
        node.gpus[0]["nvml"] = values
        assert node.check()["status"] == "unknown"
        node.gpus[0]["nvml"] = {}
        assert node.says() == FIT
    assert node.scheduler.calls == 1


def test_a_driver_too_old_for_a_call_is_unknown_with_the_reason(watched):
    node = watched("A100", driver="440.64.00")
    verdict = node.check(4)
    assert verdict["status"] == "unknown" and node.scheduler.reason is None
    assert "nvmlDeviceGetRemappedRows: the driver is too old" in verdict["unknown"][0]
    assert "recovery action" in verdict["too_old_for"]


@pytest.mark.parametrize(("known", "status"), [([], "unknown"), ([{"id": "gpu-signal-unknown"}], "fit")])
def test_row_remapping_under_mig_is_unknown_unless_the_site_accepts_that(watched, known, status):
    node = watched({"model": "A100", "nvml": {"mig": 1, "instances": 2}}, known_findings=known)
    assert node.check()["status"] == status


def test_a_dead_fabric_manager_is_seen_where_the_gpus_look_healthy(watched):
    node = watched(*[{"model": "A100", "nvlinks": "0" * 12}] * 2, switches=6)
    assert node.says(3) == ["unfit", "error fabric-manager"]


def test_a_dead_switch_takes_links_from_every_gpu_alike(watched):
    node = watched(*[{"model": "A100", "nvlinks": "001111111111"}] * 2, switches=6)
    node.write("proc/77/comm", "nv-fabricmanage\n")
    assert node.says(3) == ["unfit", "error nvlink-down"]


def test_the_fabric_gets_five_minutes_after_a_boot(watched):
    node = watched({"model": "H100", "nvml": {"fabric_state": 2}})
    node.moment = node.moment._replace(uptime=0)
    assert node.says(4) == ["unknown"]
    assert node.says() == ["unfit", "error fabric-manager"]


def test_an_old_compat_library(watched):
    node = watched()
    node.write("usr/local/cuda/compat/libcuda.so.535.104.05")
    node.path("usr/local/nvidia/lib64").mkdir(parents=True)
    node.path("usr/local/nvidia/lib64/libcuda.so.1").symlink_to("../../cuda/compat/libcuda.so.535.104.05")
    assert node.says(3) == ["unfit", "error compat-library-shadows"]


def test_what_is_ignored_or_known_drains_nothing(watched):
    node = watched(ignore_gpus=["0000:1a:00.0"], known_findings=[{"id": "gpu-hardware-fault", "gpu": "0000:1b:00.0"}])
    node.xid(79), node.xid(95, gpu=1)
    assert node.says(3) == FIT
