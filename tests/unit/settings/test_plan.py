"""The inventory's GPU settings and module parameters: as typed, as refused, and when they need a drain."""

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.driver.gpu_settings import as_wanted, merged
from unit.fake_node import KERNEL, FakeNode, node_of
from unit.planning import accepted, errors, planned, refused
from unit.settings.cards import card, with_settings

ON = {"gpufleet_components": ["driver", "gpu_settings"]}
MEMBER = {"/etc/systemd/system/multi-user.target.wants/slurmd.service": ""}
WHOLE = {"gpu_settings_mig": {"7g.80gb": 1}}
PARTED = """\ufeffversion: v1\r
mig-configs:\r
  off:\r
    - {devices: all, mig-enabled: false}\r
  mixed:\r
    - {device-filter: ["0x20B010DE"], devices: all, mig-enabled: true, mig-devices: {"1g.5gb": 7}}\r
    - {device-filter: "0x233010DE:0x16C110DE", devices: [0, 7], mig-enabled: true, mig-devices: {"3g.40gb": 2}}\r
    - {device-filter: 0x233010DE, devices: [1], mig-enabled: false}\r
""".replace("off:", "all-disabled:")


def wanted(node=None, **variables):
    return list(accepted(node or with_settings(), **ON, **variables)["gpu_settings"]["gpus"].values())


@pytest.mark.parametrize("typed", [400, "400", "400W", "400 W", " 400.00 w ", 400.0])
def test_watts_mean_the_same_however_they_are_typed(typed):
    assert wanted(gpu_settings_power_limit=typed) == [{"power_limit": 400, "persistence": True}] * 2


@pytest.mark.parametrize("typed", ["1200-1410", "1200,1410", [1410, 1200], "1200 MHz to 1410 MHz"])
def test_so_do_clocks(typed):
    assert wanted(gpu_settings_clocks=typed)[0]["clocks"] == [1200, 1410]


def test_what_is_unset_is_left_alone_and_later_entries_win():
    some = [{"model": "a100", "ecc": "off"}, {"gpus": "0000:3D:00.0", "mig": False}]
    node = with_settings(["H100", "A100", "H100"])
    assert wanted(node) == []
    found = wanted(node, gpu_settings_for=some, **WHOLE)
    assert [(own["mig"], own.get("ecc"), "instances" in own) for own in found] == [
        (False, None, False),
        (True, False, True),
        (True, None, True),
    ]


@pytest.mark.parametrize(
    ("variables", "kind", "words"),
    [
        ({"gpu_settings_power_limit": 100}, "gpu-setting-invalid", "takes 200 to 700 W"),
        ({"gpu_settings_power_limit": "0.4 kW"}, "setting-invalid", "a number, in W"),
        ({"gpu_settings_power_limit": -400}, "setting-invalid", "a number, in W"),
        ({"gpu_settings_clocks": 2500}, "gpu-setting-invalid", "takes 345 to 1980 MHz"),
        ({"gpu_settings_ecc": "maybe"}, "setting-invalid", "true or false"),
        ({"gpu_settings_compute_mode": "exclusive"}, "setting-invalid", "exclusive_process"),
        ({"gpu_settings_compute_mode": "exclusive process", **WHOLE}, "gpu-setting-invalid", "under MIG"),
        ({"gpu_settings_mig": {"1g.5gb": 1}}, "gpu-setting-invalid", "no MIG profile 1g.5gb"),
        ({"gpu_settings_mig": {"1g.10gb": 9999}}, "gpu-setting-invalid", "no room"),
        ({"gpu_settings_mig": {"1g.10gb": "all"}}, "setting-invalid", "a whole number"),
        ({"gpu_settings_mig": "all-balanced"}, "setting-invalid", "counts by profile"),
        ({"gpu_settings_for": [{"gpus": [2], "ecc": True}]}, "gpu-setting-invalid", "no GPU 2"),
        ({"gpu_settings_for": [{"gpu": 0, "ecc": True}]}, "setting-invalid", "the nearest is gpus"),
        ({"gpu_settings_for": [{"ecc": True}]}, "setting-invalid", "needs gpus or model"),
        ({"gpu_settings_clocks": 1410, "nvidia_driver_persistence": False}, "setting-invalid", "last only with"),
    ],
)
def test_what_cannot_work_is_refused_with_what_would(variables, kind, words):
    assert words in refused(with_settings(), kind, **ON, **variables)


def test_a_card_without_mig_may_have_it_off_but_not_on():
    node = with_settings(now={"mig": None, "layout": None})
    assert planned(node, **ON, gpu_settings_mig=False).plan["needs_idle"] == []
    assert "does not let MIG mode be set" in refused(node, "gpu-setting-invalid", **ON, **WHOLE)


def test_mig_parteds_file_is_taken_as_it_is(tmp_path):
    (tmp_path / "config.yaml").write_text(PARTED)
    file = {"gpu_settings_mig_parted_file": str(tmp_path / "config.yaml")}
    found = wanted(**file, gpu_settings_mig_parted_config="mixed")
    assert [(own["mig"], own.get("instances")) for own in found] == [(True, {"3g.40gb": 2}), (False, None)]
    assert "No entry" in refused(
        with_settings(["B200"]), "gpu-setting-invalid", **ON, **file, gpu_settings_mig_parted_config="mixed"
    )
    (item,) = (item for item in planned(with_settings(), **ON, **file).findings if item["severity"] == "error")
    assert item["evidence"] == ["set gpu_settings_mig_parted_config to one of: all-disabled, mixed"]


@pytest.mark.parametrize(
    "text", ["", "[", "version: v2\nmig-configs: {}", "version: v1\nmig-configs: {a: [{devices: all}]}"]
)
def test_a_file_that_is_not_mig_parteds_is_refused(tmp_path, text):
    (tmp_path / "config.yaml").write_text(text)
    assert "config.yaml" in refused(
        with_settings(), "setting-invalid", **ON, gpu_settings_mig_parted_file=str(tmp_path / "config.yaml")
    )


def test_mig_is_left_to_whoever_manages_it():
    draft = planned(with_settings(manager="the GPU Operator"), **ON, **WHOLE)
    assert "mig-managed-elsewhere" in [item["id"] for item in draft.findings] and draft.plan["needs_idle"] == []
    assert all("mig" not in own for own in draft.plan["gpu_settings"]["gpus"].values())


def test_only_a_change_that_jobs_would_notice_needs_a_drain():
    member, busy = with_settings(files=MEMBER), with_settings()
    busy.driver["holders"] = [{"pid": 7, "name": "python"}]
    for node, kind in ((member, "upgrade-required"), (busy, "gpu-in-use")):
        assert accepted(node, **ON, gpu_settings_power_limit=300, gpu_settings_ecc=False)
        assert "change MIG" in refused(node, kind, **ON, **WHOLE)
        work = accepted(node, purpose="upgrade", **ON, **WHOLE)["upgrade"]["work"]
        assert not work["swaps"] and work["settings"] == ["change MIG or the compute mode"]
        assert not accepted(node, purpose="upgrade", **ON, **WHOLE)["upgrade"]["builds"]
        assert accepted(node, purpose="upgrade", **ON, gpu_settings_power_limit=300)["upgrade"] is None


def test_the_settings_that_an_earlier_release_noted_come_back_whole():
    layout = [
        {"profile": "9", "start": 4, "compute": ["0", "1"], "whole": False},
        {"profile": "19", "start": 0, "compute": ["0"], "whole": True},
    ]
    noted = {"uuid": "GPU-1", "persistence_mode": "Enabled", "power.limit": "[N/A]", "compute_mode": "Default"}
    assert as_wanted(noted | {"mig.mode.current": "Enabled", "mig": layout}) == {
        "persistence": True,
        "mig": True,
        "layout": [{"profile": 9, "start": 4, "compute": [0, 1]}, {"profile": 19, "start": 0, "compute": None}],
    }


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ({"power_limit": 300}, {"power_limit": 300, "mig": True, "layout": ["old"]}),
        ({"mig": True}, {"power_limit": 400, "mig": True, "layout": ["old"]}),
        ({"mig": False}, {"power_limit": 400, "mig": False}),
        ({"compute_mode": "exclusive_process"}, {"power_limit": 400, "mig": True, "layout": ["old"]}),
        ({"power_limit": 1000}, {"power_limit": 400, "mig": True, "layout": ["old"]}),
    ],
)
def test_after_a_load_the_declared_settings_win_where_they_go_with_the_former_ones(own, expected):
    assert merged("0000:3d:00.0", card(), {"power_limit": 400, "mig": True, "layout": ["old"]}, own) == expected


@pytest.fixture
def loaded(tmp_path):
    node = FakeNode(
        tmp_path,
        driver="580.178.04",
        files={"/proc/driver/nvidia/params": "RmProfilingAdminOnly: 1\nDeviceFileMode: 438\n"},
    )
    with node.path(f"/lib/modules/{KERNEL}/updates/dkms/nvidia.ko").open("a") as module:
        module.writelines(
            f"parm:           NVreg_{name}:int\n" for name in ("RestrictProfilingToAdminUsers", "DeviceFileMode")
        )
    return node


def with_params(node, **params):
    return planned(node, gpufleet_components=["driver"], nvidia_driver_module_params=params)


@pytest.mark.parametrize(
    ("params", "reloads"),
    [
        ({"NVreg_RestrictProfilingToAdminUsers": 0}, True),
        ({"RestrictProfilingToAdminUsers": True}, False),
        ({"DeviceFileMode": "0666"}, False),
        ({"DeviceFileMode": "0x1b6"}, False),
        ({"DeviceFileMode": 666}, True),
    ],
)
def test_a_parameter_is_read_back_as_the_driver_shows_it(loaded, params, reloads):
    draft = with_params(loaded.node(), **params)
    assert errors(draft) == {} and bool(draft.plan["needs_idle"]) == reloads and "nvidia_driver" in draft.plan["roles"]


@pytest.mark.parametrize(
    ("path", "text", "clashes"),
    [
        ("/etc/modprobe.d/site.conf", "options nvidia NVreg_Other=1 \\\n  NVreg_DeviceFileMode=0660\n", True),
        ("/proc/cmdline", "ro nvidia.NVreg_DeviceFileMode=0600 quiet\n", True),
        ("/etc/modprobe.d/site.conf", "options nvidia NVreg_DeviceFileMode=0666\n", False),
        (
            "/etc/modprobe.d/site.conf",
            "#options nvidia NVreg_DeviceFileMode=0\noptions nvidia-drm NVreg_DeviceFileMode=0\n",
            False,
        ),
    ],
)
def test_the_sites_other_value_is_not_overruled(loaded, path, text, clashes):
    loaded.write(path, text)
    assert list(errors(with_params(loaded.node(), DeviceFileMode=438))) == ["site-file-in-the-way"] * clashes


@pytest.mark.parametrize(
    "params", [{"DeviceFileMod": 1}, {"DeviceFileMode": "1\ninstall nvidia /bin/false"}, {"DeviceFileMode": None}]
)
def test_an_unknown_name_or_a_value_that_is_no_plain_text_is_refused(loaded, params):
    assert list(errors(with_params(loaded.node(), **params))) == ["setting-invalid"]


def test_a_bare_node_is_planned_before_its_cards_can_be_asked():
    plan = accepted(node_of(gpus=["H100"]), **ON, **WHOLE, nvidia_driver_module_params={"EnableGpuFirmware": 0})
    assert plan["module_params"] == {"NVreg_EnableGpuFirmware": "0"} and len(plan["gpu_settings"]["gpus"]) == 1


def test_the_form_of_nvidias_role_is_taken_too(loaded):
    lines = {"nvidia_driver_module_params": "# for Nsight\noptions nvidia NVreg_RestrictProfilingToAdminUsers=0\n"}
    assert accepted(loaded.node(), **lines)["module_params"] == {"NVreg_RestrictProfilingToAdminUsers": "0"}
    assert accepted(loaded.node(), nvidia_driver_module_params="")["module_params"] is None
    assert refused(loaded.node(), "setting-invalid", nvidia_driver_module_params="options nvidia-drm modeset=1")


def test_the_plan_names_the_restart_that_a_new_layout_brings():
    member = with_settings(files=MEMBER)
    assert "restart slurmd" in accepted(member, purpose="upgrade", **ON, **WHOLE)["changes"]
    assert "restart slurmd" not in accepted(member, **ON, gpu_settings_power_limit=300)["changes"]
