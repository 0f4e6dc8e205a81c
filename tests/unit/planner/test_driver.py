"""Which driver a node gets, and when it is refused."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from unit.fake_node import MODELS, FakeNode, node_of
from unit.planning import accepted, errors, planned, refused

CENTOS7 = {"os_release": ("centos", "7", ""), "gcc": "4.8.5", "kernel_gcc": "4.8.5"}


def choice(plan):
    return plan["driver"]["version"], plan["driver"]["flavor"], plan["driver"]["action"]


@pytest.mark.parametrize(
    ("options", "version", "flavor", "cuda"),
    [
        ({"gpus": ["V100"]}, "580.196.11", "proprietary", "12.9.1"),
        ({"gpus": ["V100", "H100"]}, "580.196.11", "proprietary", "12.9.1"),
        ({"gpus": ["K80"]}, "470.256.02", "proprietary", "11.4.4"),
        ({"gpus": ["B200"]}, "620.70.10", "open", "13.4.1"),
        ({"gpus": ["H100"], "nvswitches": 4}, "595.91.07", "open", "13.2.1"),
        ({"gpus": ["V100"], "kernel": "3.10.0-1160.el7.x86_64", **CENTOS7}, "550.163.01", "proprietary", "12.4.1"),
    ],
)
def test_a_bare_node_gets_the_newest_that_fits(options, version, flavor, cuda):
    plan = accepted(node_of(**options))
    assert (*choice(plan), plan["cuda"]["version"]) == (version, flavor, "install", cuda)
    assert plan["driver"]["reason"] and plan["driver"]["flavor_reason"] and plan["cuda"]["reason"]
    assert (plan["fabric_manager"] or {}).get("version") == (version if "nvswitches" in options else None)


@pytest.mark.parametrize(
    ("gpus", "variables", "kind", "said"),
    [
        (["V100", "B200"], {}, "gpus-incompatible", "V100"),
        ([], {}, "no-gpu", "no NVIDIA GPU"),
        (["V100"], {"nvidia_driver_version": 595}, "driver-unsupported-gpu", "580 or older"),
        (["V100"], {"nvidia_driver_flavor": "open"}, "proprietary-modules-required", "open was asked for"),
        (["B200"], {"nvidia_driver_flavor": "proprietary"}, "open-modules-required", "B200"),
        (["B200"], {"nvidia_driver_version": 550}, "driver-unsupported-gpu", "or newer"),
        (["H20"], {"nvidia_driver_version": 545}, "driver-unsupported-gpu", "550"),
        (["T4"], {"nvidia_driver_version": 470, "nvidia_driver_flavor": "open"}, "proprietary-modules-required", "470"),
        (["V100"], {"nvidia_driver_version": "580.196.7"}, "version-unknown", "nearest is 580.196.07"),
        (["V100"], {"nvidia_driver_version": "latest"}, "version-unknown", "latest"),
        (["T4"], {"nvidia_driver_version": "595.112.13"}, "checksum-missing", "595.112.13"),
    ],
)
def test_what_cannot_work_is_refused(gpus, variables, kind, said):
    assert said in refused(node_of(gpus=gpus), kind, **variables)


@pytest.mark.parametrize(("typed", "version"), [(580, "580.196.11"), (550.12, "550.120"), ("440.64.00", "440.64.00")])
def test_a_version_may_be_typed_without_quotes(typed, version):
    assert accepted(node_of(), nvidia_driver_version=typed)["driver"]["version"] == version


@pytest.mark.parametrize("method", ["runfile", "package"])
@pytest.mark.parametrize("wanted", ["auto", 535, "535.183.01"])
def test_a_working_node_is_left_exactly_as_it_is(method, wanted):
    plan = accepted(node_of(driver="535.183.01", cuda="11.8.0", method=method), nvidia_driver_version=wanted)
    assert choice(plan) == ("535.183.01", "proprietary", "keep")
    assert not (plan["driver"]["managed"] or plan["kernel"]["build"] or plan["cuda"]["managed"])
    assert plan["changes"] == plan["artifacts"] == plan["packages"] == []


def test_only_upgrade_moves_a_node_within_its_branch():
    plan = accepted(node_of(driver="580.95.05"), purpose="upgrade", nvidia_driver_version=580)
    assert choice(plan) == ("580.196.11", "proprietary", "install")


def test_a_pin_holds_a_branch_but_yields_to_a_named_release():
    pins = {"driver": "580.95.05", "cuda": "12.8.1"}
    plan = accepted(node_of(), pins=pins, nvidia_driver_version=580)
    assert (plan["driver"]["version"], plan["cuda"]["version"]) == ("580.95.05", "12.8.1")
    assert accepted(node_of(), pins=pins, nvidia_driver_version="580.142")["driver"]["version"] == "580.142"


def test_a_broken_node_is_repaired_at_its_own_version(tmp_path):
    node = FakeNode(tmp_path, driver="535.183.01")
    node.unload_driver()
    assert choice(accepted(node.node())) == ("535.183.01", "proprietary", "load")
    node.remove(f"/lib/modules/{node.kernel}/updates")
    assert choice(accepted(node.node())) == ("535.183.01", "proprietary", "rebuild")
    node.remove("/var/lib/dkms/nvidia")
    assert choice(accepted(node.node())) == ("535.183.01", "proprietary", "install")


def test_a_driver_that_cannot_drive_the_gpu_is_replaced(tmp_path):
    node = FakeNode(tmp_path, driver="595.84", flavor="open")
    node.unload_driver()
    assert choice(accepted(node.node())) == ("580.196.11", "proprietary", "install")


def test_a_job_stops_a_swap_but_the_drivers_own_daemon_does_not(tmp_path):
    node = FakeNode(tmp_path, driver="535.183.01")
    node.start_process(70, "nvidia-persistenced", "/dev/nvidia0")
    assert accepted(node.node(), nvidia_driver_version=580)["driver"]["action"] == "install"
    node.start_process(71, "train", "/dev/nvidia0")
    refused(node.node(), "gpu-in-use", nvidia_driver_version=580)
    assert accepted(node.node())["driver"]["action"] == "keep"


def test_a_cluster_member_is_sent_to_upgrade_unless_it_has_no_driver_yet():
    member = {"files": {"/etc/kubernetes/kubelet.conf": ""}}
    assert "Kubernetes" in refused(
        node_of(driver="535.183.01", **member), "upgrade-required", nvidia_driver_version=580
    )
    assert accepted(node_of(driver="535.183.01", **member), purpose="upgrade", nvidia_driver_version=580)
    assert accepted(node_of(**member))["driver"]["action"] == "install"


@pytest.mark.parametrize(("found", "kind"), [("package", "driver-method-unclear"), ("mixed", "driver-installs-mixed")])
def test_packages_are_replaced_only_when_the_method_is_named(found, kind):
    node = node_of(driver="535.183.01", method=found)
    refused(node, kind, nvidia_driver_version=580)
    assert accepted(node, nvidia_driver_version=580, nvidia_driver_method="runfile")["driver"]["remove"] == "package"


def test_the_package_method_names_every_package_at_one_version():
    node = node_of(gpus=["H100"], nvswitches=4, os_release=("rocky", "9.4", ""))
    packages = accepted(node, nvidia_driver_method="package", nvidia_driver_version="580.95.05")["driver"]["packages"]
    names = ["kmod-nvidia-open-dkms", "nvidia-driver-cuda", "nvidia-fabricmanager"]
    assert packages["names"] == [f"{name}=580.95.05" for name in names]
    assert packages["repository"]["url"].endswith("/rhel9/x86_64/")


def test_nvswitch_refuses_a_driver_without_a_fabric_manager():
    node = node_of(gpus=["H100"], nvswitches=4)
    assert "580.196.11" in refused(node, "fabric-manager", nvidia_driver_version="580.196.11")
    assert accepted(node, nvidia_driver_version=580)["fabric_manager"]["version"] == "580.178.04"


def test_a_release_newer_than_the_catalog_comes_from_the_inventory():
    file = {"url": "http://127.0.0.1:1/NVIDIA-Linux-x86_64-580.999.run", "sha256": "a" * 64}
    plan = accepted(node_of(), gpufleet_catalog={"drivers": {"580.999": {"files": {"x86_64": file}}}})
    assert plan["driver"]["artifact"] == {"name": "NVIDIA-Linux-x86_64-580.999.run", **file}


def test_folders_on_one_disk_share_its_space():
    node = node_of()
    for disk in node.system["disks"].values():
        disk["free_mib"] = 20_000
    assert "20000 MiB free" in refused(node, "disk-space")


@pytest.mark.parametrize("release", [("fedora", "42", ""), ("ubuntu", "18.04", "bionic"), ("debian", "120", "")])
def test_other_platforms_are_refused(release):
    assert release[0] in refused(node_of(os_release=release), "platform-unsupported")


NODES = {model: node_of(gpus=[model]) for model in MODELS}


@given(
    st.sampled_from(sorted(MODELS)),
    st.sampled_from(["auto", 440, 470, 535, 550, 570, 580, 595, 620]),
    st.sampled_from(["auto", "open", "proprietary"]),
    st.sampled_from(["auto", "10.2", "11.8", "12.4", "12.9", "13.0"]),
)
def test_no_accepted_plan_breaks_an_architectures_limits(model, driver, flavor, cuda):
    draft = planned(NODES[model], nvidia_driver_version=driver, nvidia_driver_flavor=flavor, cuda_version=cuda)
    if not errors(draft):
        version, chosen, _action = choice(draft.plan)
        toolkit = float(".".join(draft.plan["cuda"]["version"].split(".")[:2]))
        if model in ("K80", "P100", "V100"):
            assert (version < "590", chosen, toolkit < 13) == (True, "proprietary", True)
        if model == "B200":
            assert (version >= "570", chosen, toolkit >= 12.8) == (True, "open", True)
        assert len(draft.plan["artifacts"]) == 2


@pytest.mark.parametrize("holder", ["vfio-pci", "pci-stub", "pciback", "nvgrace_gpu_vfio_pci"])
def test_a_gpu_that_is_set_aside_for_a_guest_is_left_out_of_the_plan(holder):
    draft = planned(node_of(gpus=["H100", {"model": "V100", "bound": holder}]))
    assert (errors(draft), draft.plan["driver"]["flavor"]) == ({}, "open")
