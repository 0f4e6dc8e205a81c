"""Which release the catalog yields, and what is said when that is not the newest."""

import datetime

import pytest
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.catalog import shipped
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.planning import make_plan
from unit.fake_node import node_of
from unit.planning import accepted, draft_of, planned, refused

HGX = {"gpus": ["H100"] * 8, "nvswitches": 4}
UBUNTU = {"os_release": ("ubuntu", "24.04", "noble")}


def warnings(draft):
    return {item["id"]: item["message"] for item in draft.findings if item["severity"] == "warning"}


@pytest.mark.parametrize(
    ("wanted", "version", "held_back"),
    [("535", "535.247.01", "535.309.01"), ("570", "570.211.01", None), ("570.172.08", "570.172.08", None)],
)
def test_an_hgx_board_gets_a_late_release_and_hears_of_a_later_one(wanted, version, held_back):
    draft = planned(node_of(kernel="6.8.0-51-generic", **HGX), nvidia_driver_version=wanted)
    assert (draft.plan["driver"]["version"], draft.plan["fabric_manager"]["version"]) == (version, version)
    said = warnings(draft)
    assert list(said) == ["driver-held-back"] * bool(held_back)
    assert not held_back or (held_back in said["driver-held-back"] and "Fabric Manager" in said["driver-held-back"])


def test_a_missing_checksum_holds_back_a_run_file_but_not_packages():
    assert "SHA-256" in warnings(planned(node_of(gpus=["T4"]), nvidia_driver_version="595"))["driver-held-back"]
    draft = planned(node_of(gpus=["T4"]), nvidia_driver_version="595", nvidia_driver_method="package")
    assert (draft.plan["driver"]["version"], warnings(draft)) == ("595.112.13", {})


def test_upgrade_to_a_branch_never_goes_back_to_the_last_release_with_a_fabric_manager():
    node = node_of(driver="535.288.01", **HGX)
    node.system["fabric_manager"] = {"version": "535.288.01", "active": True}
    draft = planned(node, "upgrade", nvidia_driver_version="535", gpufleet_components=["driver"])
    assert (draft.plan["driver"]["action"], draft.plan["upgrade"]) == ("keep", None)
    assert "535.309.01" in warnings(draft)["driver-held-back"]


@pytest.mark.parametrize(
    ("gpu", "kernel", "wanted", "version"),
    [
        ("T4", "6.17", "550", "550.163.01"),
        ("T4", "7.0", "535", "535.309.01"),
        ("T4", "7.0", "570", "570.211.01"),
        ("T4", "6.17", "565", "565.77"),
        ("K80", "6.8", "470", "470.256.02"),
        ("K80", "6.8", "auto", "470.256.02"),
    ],
)
def test_a_kernel_that_is_too_new_for_a_branch_gets_its_newest_release_and_a_warning(gpu, kernel, wanted, version):
    draft = planned(node_of(gpus=[gpu], kernel=f"{kernel}.0-1-generic"), nvidia_driver_version=wanted)
    assert draft.plan["driver"]["version"] == version
    assert "driver-too-old-for-kernel" in warnings(draft)


@pytest.mark.parametrize(
    ("variables", "said"),
    [
        ({"nvidia_driver_version": "580.999.01"}, "newer than all"),
        ({"nvidia_driver_version": "700"}, "newer than all"),
        ({"nvidia_driver_version": "580.178.05"}, "the nearest is 580.196.07"),
        ({"cuda_version": "13.9"}, "newer than all"),
        ({"cuda_version": "12.7"}, "the nearest is 12.8"),
    ],
)
def test_an_older_release_is_never_offered_for_a_newer_one(variables, said):
    assert said in refused(node_of(gpus=["T4"]), "version-unknown", **variables)


@pytest.mark.parametrize(("branch", "version"), [("575", "575.57.08"), ("565", "565.57.01"), ("555", "555.42.06")])
def test_packages_end_where_nvidias_repository_does(branch, version):
    plan = accepted(node_of(gpus=["T4"]), nvidia_driver_version=branch, nvidia_driver_method="package")
    assert plan["driver"]["version"] == version


@pytest.mark.parametrize(("branch", "name"), [("550", "nvidia-driver-550-open"), ("570", "nvidia-open-570")])
def test_ubuntus_open_modules_have_the_name_of_their_branch(branch, name):
    wanted = {"nvidia_driver_version": branch, "nvidia_driver_method": "package", "nvidia_driver_flavor": "open"}
    assert accepted(node_of(gpus=["T4"], **UBUNTU), **wanted)["driver"]["packages"]["names"][0].startswith(name + "=")


@pytest.mark.parametrize(("version", "nvlsm"), [("570.172.08", "2025.03.1"), ("580.82.07", "2025.06.5")])
def test_a_blackwell_board_gets_a_subnet_manager_and_its_modules_with_any_release(version, nvlsm):
    node = node_of(gpus=["B200"], **UBUNTU)
    node.system["nvswitch"] = {"present": True, "needs_nvlsm": True}
    plan = accepted(node, nvidia_driver_version=version)
    assert nvlsm in plan["fabric_manager"]["nvlsm"]["name"]
    assert plan["fabric_manager"]["optional_packages"] == [f"linux-modules-extra-{node.kernel['release']}"]
    assert plan["driver"]["companions"] == ["mlx5_ib", "ib_umad"]


def test_imex_and_its_like_move_with_packages_under_their_new_names():
    old = dict.fromkeys(("nvidia-imex-570", "libnvidia-nscq-570", "libnvsdm-570"), "570.172.08-1")
    node = node_of(gpus=["GB200"], driver="570.172.08", method="package", packages=old)
    sides = accepted(node, purpose="upgrade", nvidia_driver_version="580.178.04", nvidia_driver_method="package")
    new, back = (set(sides["upgrade"]["sides"][side]["driver"]["packages"]["names"]) for side in ("new", "old"))
    assert {f"{name[:-4]}=580.178.04" for name in old} <= new
    assert {f"{name}=570.172.08" for name in old} <= back


def test_a_run_file_leaves_no_rack_without_imex_unsaid():
    assert "no IMEX" in warnings(planned(node_of(gpus=["GB200"])))["imex"]
    packages = accepted(node_of(gpus=["GB200"]), nvidia_driver_method="package")["driver"]["packages"]["names"]
    assert any(name.startswith("nvidia-imex=") for name in packages)
    has_imex = node_of(gpus=["GB200"], driver="580.95.05", packages={"nvidia-imex": "580.95.05-1"})
    assert "580.95.05" in refused(has_imex, "imex", purpose="upgrade", nvidia_driver_version="580.178.04")
    behind = node_of(gpus=["GB200"], driver="580.178.04", packages={"nvidia-imex": "580.95.05-1"})
    assert "580.95.05" in warnings(planned(behind, "doctor"))["imex"]


@pytest.mark.parametrize(("days", "said"), [(180, False), (190, True)])
def test_doctor_says_when_the_catalog_is_old(days, said):
    today = datetime.date.fromisoformat(shipped()["catalog"]["updated"]) + datetime.timedelta(days)
    draft = make_plan(draft_of(node_of(driver="580.178.04"), ALL.read_settings({}), "doctor", today))
    assert ("catalog-stale" in [item["id"] for item in draft.findings]) == said
