"""What `doctor` sees of heat, links, switches and repeats. tests/unit/health has the same rules through NVML."""

import os

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.components.containers import cdi
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import finding
from ansible_collections.gpufleet.stack.plugins.module_utils.system.host import Host
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.finding_catalog import completed
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report.verdict import judged

FIRST, SECOND = "0000:3d:00.0", "0000:3e:00.0"
GUEST = "<gpu_virtualization_mode><virtualization_mode>{}</virtualization_mode></gpu_virtualization_mode>"
PASSED = GUEST.format("Pass-Through")
LICENCE = (
    GUEST.format("VGPU")
    + "<vgpu_software_licensed_product><license_status>{}</license_status></vgpu_software_licensed_product>"
)
SWITCH = "[131453.74] nvidia-nvswitch0: SXid (PCI:0000:c4:00.0): "


def nested(path, value):
    for tag in reversed(path.split("/")):
        value = f"<{tag}>{value}</{tag}>"
    return value


def active(*reasons):
    return nested("clocks_event_reasons", "".join(nested(f"clocks_event_reason_{name}", "Active") for name in reasons))


def fabric(status="Success", **health):
    signs = "".join(nested(tag, value) for tag, value in health.items())
    return nested("fabric", nested("state", "Completed") + nested("status", status) + nested("health", signs))


def generation(now, load):
    speeds = nested("current_link_gen", now) + nested("max_link_gen", 5) + nested("max_host_link_gen", 4)
    return nested("pci/pci_gpu_link_info/pcie_gen", speeds) + nested("utilization/gpu_util", f"{load} %")


def xid(code, text, address=FIRST, at=9):
    return f"[{at:.1f}] NVRM: Xid (PCI:{address[:-2]}): {code}, {text}"


@pytest.mark.parametrize(
    ("xml", "verdict"),
    [
        (active("hw_slowdown", "hw_thermal_slowdown"), "warning gpu-slowdown"),
        (active("hw_slowdown", "hw_power_brake_slowdown"), "warning gpu-slowdown"),
        (active("sw_thermal_slowdown") + nested("temperature/gpu_temp", "93 C"), "warning gpu-slowdown"),
        (active("gpu_idle", "sw_thermal_slowdown") + nested("temperature/gpu_temp", "31 C"), None),
        (active("hw_slowdown"), None),
        (active("sw_power_cap", "applications_clocks_setting") + nested("temperature/gpu_temp_tlimit", "-5 C"), None),
        (
            nested("clocks_event_reasons_counters/clocks_event_reasons_counters_hw_power_brake", "900000000 us"),
            "warning gpu-slowdown",
        ),
        (nested("clocks_event_reasons_counters/clocks_event_reasons_counters_hw_power_brake", "9000 us"), None),
        (fabric("Insufficient Resources"), "error fabric-fault"),
        (fabric(summary="Healthy", bandwidth="Full", route_unhealthy="False", incorrect_configuration="None"), None),
        (fabric(incorrect_configuration="N/A"), None),
        (fabric(route_unhealthy="True"), "error fabric-fault"),
        (fabric(summary="Limited Capacity", bandwidth="Degraded"), "warning fabric-fault"),
        (generation(1, 0), None),
        (generation(4, 100), None),
        (generation(3, 100), "warning pcie-link-slow"),
        (nested("pci/replay_counter", 2), None),
        (nested("pci/replay_counter", 65535), "warning pcie-replays"),
        (nested("mig_mode/current_mig", "Enabled"), "warning mig-without-instances"),
        (LICENCE.format("Unlicensed (Restricted)"), "error vgpu-unlicensed"),
        (LICENCE.format("Unlicensed (Unrestricted)"), "warning vgpu-unlicensed"),
        (LICENCE.format("Licensed (Expiry: 2027-1-1 0:0:0 GMT)"), None),
        (nested("ecc_errors/unrepairable_memory", "Yes"), "error gpu-hardware-fault"),
        (nested("ecc_errors/aggregate/sram_uncorrectable", 9), "warning gpu-hardware-fault"),
        (nested("retired_pages/double_bit_retirement/retired_count", 63), "error gpu-hardware-fault"),
        (nested("retired_pages/double_bit_retirement/retired_count", 3), None),
        (
            nested("remapped_rows/remapped_row_pending", "No") + nested("ecc_errors/tpc_repair_pending", "Yes"),
            "warning gpu-hardware-fault",
        ),
    ],
)
def test_each_signal(make, xml, verdict):
    assert make(gpus=[{"model": "H100", "xml": xml}]).verdict() == [verdict] * bool(verdict)


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        (xid(149, "NETIR_LINK_EVT Fatal XC0 i0 Link 08 (0x004505c6 0x00000000)"), "error gpu-hardware-fault"),
        (xid(149, "NETIR_LINK_EVT Fatal XC0 i0 Link 08 (0x026505c6 0x00000000)"), "warning gpu-xid"),
        (xid(145, "RLW_REMAP Nonfatal XC0 i0 Link 02 (0x00000004)"), "warning gpu-xid"),
        (xid(145, "pid=1, name=Fatal, RLW_REMAP Nonfatal XC0"), "warning gpu-xid"),
        (xid(145, "RLW Fatal XC0") + "\n" + xid(145, "RLW Nonfatal XC0"), "error gpu-hardware-fault"),
        (xid(154, "GPU recovery action changed from 0x0 (None) to 0x4 (Drain and Reset)"), "error gpu-hardware-fault"),
        (xid(154, "GPU recovery action changed from 0x0 (None) to 0x5 (Recover IMEX Domain)"), "warning gpu-xid"),
        (xid(45, "pid=1, name=job, Ch 00000001 caused by previous Xid 95"), "error gpu-hardware-fault"),
        ("\n".join([xid(63, "Row Remapper: New row marked for remapping")] * 5), "info gpu-xid"),
        (SWITCH + "20034, Fatal, Link 30 LTSSM Fault Up", "error nvswitch-fault"),
        (SWITCH + "23001, Host_priv_error", "error nvswitch-fault"),
        (SWITCH + "12028, Non-fatal, Link 32 egress non-posted PRIV error (First)", "info nvswitch-sxid"),
        (SWITCH + "10004, Non-fatal, NVSWITCH Temperature 102C | TSENSE WARN", "warning nvswitch-sxid"),
        (SWITCH + "20034, Fatal, Link 30\nNVRM: loading NVIDIA UNIX", "warning nvswitch-sxid"),
    ],
)
def test_what_a_line_says_of_itself(make, line, verdict):
    node = make(gpus=["B200"])
    node.log(line)
    assert node.verdict() == [verdict]


def test_the_lines_that_follow_an_sxid_are_not_counted(make):
    node = make(gpus=["A100"])
    node.log(
        f"{SWITCH}20034, Fatal, Link 30\n{SWITCH}20034, Severity 1 Engine instance 30\n{SWITCH}20034, Data {{0x1}}"
    )
    assert node.findings()[0]["evidence"] == ["SXid (PCI:0000:c4:00.0): 20034, Fatal, Link 30"]


def warp(pid, place, **where):
    return xid(13, f"pid={pid}, name=python, Graphics SM Warp Exception on (GPC {place}, TPC 1, SM 0)", **where)


@pytest.mark.parametrize(
    ("lines", "severity"),
    [
        ([warp(1, 2), warp(2, 2, at=900)], "warning"),
        ([warp(1, 2), warp(1, 2)], "info"),
        ([warp(1, 2), warp(2, 3, at=900)], "info"),
        ([warp(1, 2), warp(1, 3), warp(2, 2, at=900), warp(2, 3, at=900)], "info"),
        ([warp(1, 2), warp(2, 2, at=200000)], "info"),
        ([warp(1, 2), warp(2, 2, at=900), warp(3, 2, address=SECOND)], "info"),
        ([xid(31, "pid=1, name=train, MMU Fault"), xid(31, "pid=2, name=serve, MMU Fault")], "warning"),
        ([xid(31, "pid=1, name=train, MMU Fault"), xid(31, "pid=2, name=train, MMU Fault")], "info"),
        ([xid(31, f"pid={pid}, name=train, MMU Fault") for pid in range(4)], "warning"),
        ([xid(43, f"pid={pid}, name=job{pid}, Ch 00000008") for pid in range(9)], "info"),
    ],
)
def test_repeats_point_at_the_card_only_if_they_stay_on_it(make, lines, severity):
    node = make(gpus=["H100"] * 2)
    node.log("\n".join(lines))
    assert set(node.verdict()) == {f"{severity} gpu-xid"}


def with_links(node, *states, errors=0):
    report = node.commands["/usr/bin/nvidia-smi"][0]

    def answer(arguments):
        if arguments[0] != "nvlink":
            return report(arguments)
        lines = []
        for index, links in enumerate(states):
            lines.append(f"GPU {index}: A GPU (UUID: GPU-00000000-0000-0000-0000-{index:012d})")
            lines += [f"\t Link {n}: {'25 GB/s' if up == '1' else '<inactive>'}" for n, up in enumerate(links)]
            lines += [f"\t Link 0: CRC Errors: {errors}"] * (arguments[1] == "-e")
        return "\n".join(lines)

    node.smi(answer, 0)
    return node


@pytest.mark.parametrize(
    ("gpu", "states", "verdict"),
    [
        ({"model": "A100"}, ["1" * 12] * 2, []),
        ({"model": "B200"}, ["1" * 18, ""], ["error nvlink-down"]),
        ({"model": "V100", "device": "1db5"}, ["111111", "111010"], ["warning nvlink-down"]),
        ({"model": "V100", "device": "1db1", "xml": PASSED}, ["111110", "111010"], []),
        ({"model": "A100", "device": "20b5"}, ["1" * 12, "1" * 12, "0" * 12], []),
        ({"model": "A100", "device": "20b5"}, ["1" * 12, "1" * 8 + "0" * 4], ["warning nvlink-down"]),
        ({"model": "H100", "xml": PASSED}, ["0" * 18], []),
    ],
)
def test_only_the_links_that_the_board_has_are_expected(make, gpu, states, verdict):
    assert with_links(make(gpus=[gpu] * len(states)), *states).verdict() == verdict


@pytest.mark.parametrize(("errors", "verdict"), [(3, []), (65535, ["warning nvlink-errors"])])
def test_nvlink_errors(make, errors, verdict):
    assert with_links(make(gpus=["A100"]), "1" * 12, errors=errors).verdict() == verdict


@pytest.mark.parametrize(
    ("gpus", "verdict"),
    [
        ([{"model": "L40S", "width": 8, "xml": PASSED}], ["info pcie-link-narrow"]),
        ([{"model": "L40S", "width": 4, "xml": PASSED}], ["warning pcie-link-narrow"]),
        ([{"model": "H100", "width": 8, "xml": PASSED}], ["warning pcie-link-narrow"]),
        ([{"model": "L40S", "width": width, "xml": PASSED} for width in (8, 16)], ["warning pcie-link-narrow"]),
        ([{"model": "GB200", "width": 1}], []),
    ],
)
def test_a_cloud_may_give_a_card_eight_lanes(make, gpus, verdict):
    assert [item for item in make(gpus=gpus).verdict() if "imex" not in item] == verdict


@pytest.mark.parametrize(
    ("card", "root_port", "slot", "verdict"),
    [(16, 16, 16, []), (16, 4, 16, ["warning pcie-link-narrow"]), (8, 16, 8, ["info pcie-link-narrow"])],
)
def test_the_bridges_above_a_card(make, card, root_port, slot, verdict):
    node = make(gpus=[{"model": "T4", "width": card}])
    for bridge, now, most in (("0000:30:01.0", root_port, 16), ("0000:31:00.0", card, slot)):
        node.write(f"/sys/bus/pci/devices/{bridge}/current_link_width", str(now))
        node.write(f"/sys/bus/pci/devices/{bridge}/max_link_width", str(most))
    real = f"/sys/devices/pci0000:30/0000:30:01.0/0000:31:00.0/{FIRST}"
    node.write(real + "/vendor")
    node.link(f"/sys/bus/pci/devices/{FIRST}", real)
    assert node.verdict() == verdict


@pytest.mark.parametrize(("version", "verdict"), [("535.104.05", ["error compat-library-shadows"]), ("595.58.03", [])])
def test_a_compat_library_must_be_newer_than_the_driver(make, version, verdict):
    node = make(gpus=["A100"], files={f"/usr/local/cuda/compat/libcuda.so.{version}": ""})
    node.link("/usr/local/cuda/compat/libcuda.so.1", f"/usr/local/cuda/compat/libcuda.so.{version}")
    node.loader_cache.insert(0, "/usr/local/cuda/compat/libcuda.so.1")
    assert node.verdict() == verdict


@pytest.mark.parametrize(
    "form",
    [
        "kind: nvidia.com/gpu\ndeviceNodes:\n- major: {}\n  path: /dev/null\n- path: /dev/zero\n",
        '{{"kind": "nvidia.com/gpu", "deviceNodes": [{{"path": "/dev/null", "major": {}}}, {{"path": "/dev/zero"}}]}}',
    ],
)
def test_a_cdi_spec_has_to_give_a_devices_present_number(form):
    real = os.major(os.stat("/dev/null").st_rdev)
    assert cdi.describe(Host(), "spec", form.format(real))["renumbered"] == []
    assert cdi.describe(Host(), "spec", form.format(510))["renumbered"] == [
        f"/dev/null has the major number {real}, and the spec gives 510."
    ]


def test_the_log_knows_the_serial_of_a_card_that_has_gone(make):
    node = make(gpus=["H100"])
    node.log(
        f"NVRM: GPU at PCI:{SECOND[:-2]}: GPU-01c1\nNVRM: GPU Board Serial Number: 8945\n{xid(79, 'gone', SECOND)}"
    )
    assert node.findings()[0]["evidence"][0] == "UUID GPU-01c1, serial 8945"


@pytest.mark.parametrize(
    ("failing", "driver", "advice"),
    [
        (1, "580.178.04", "replace the card"),
        (2, "580.178.04", "what they share"),
        (2, "580.196.07", "suspect the driver"),
    ],
)
def test_cards_are_not_blamed_when_all_of_them_fail(failing, driver, advice):
    good = simulated.facts("V100", count=2, driver="580.178.04")
    earlier = judged(simulated.record(purpose="verify", node_facts=good, proofs=simulated.proofs(good)), None)
    facts = simulated.facts("V100", count=2, driver=driver)
    where = ", ".join(gpu["pci_address"] for gpu in facts["nvidia_gpus"][:failing])
    wrong = completed([finding("gpu-wrong-result", f"A result was wrong for {where} (host proof).")])
    assert advice in judged(simulated.record(node_facts=facts, findings=wrong), earlier)["findings"][0]["fix"]


def test_after_a_rollback_that_is_proved_the_new_release_is_blamed():
    facts = simulated.facts("V100", count=1)
    wrong = finding("gpu-wrong-result", f"A result was wrong for {facts['nvidia_gpus'][0]['pci_address']}.")
    findings = completed([wrong, finding("upgrade-rolled-back", "The upgrade failed.")])
    fixes = {item["id"]: item["fix"] for item in judged(simulated.record(findings=findings), None)["findings"]}
    assert "suspect the new release" in fixes["gpu-wrong-result"]
