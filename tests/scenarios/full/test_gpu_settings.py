"""Declared GPU settings and module parameters, through boots, upgrades and rollbacks."""

from lab import examples, lived_in
from lab.upgrading import BAD, NEW, OLD, upgrade

ON = {"gpufleet_components": ["driver", "gpu_settings"]}
BALANCED = {"1g.10gb": 2, "2g.20gb": 1, "3g.40gb": 1}
DECLARED = ON | {
    "gpu_settings_power_limit": "300 W",
    "gpu_settings_for": [
        {"gpus": [0], "mig": BALANCED},
        {"gpus": 1, "clocks": "1200-1410", "compute_mode": "Exclusive_Process"},
    ],
}
PROFILING = {"nvidia_driver_module_params": {"NVreg_RestrictProfilingToAdminUsers": 0}}
AS_DECLARED = [
    (300, None, "Default", ["1g.10gb", "1g.10gb", "2g.20gb", "3g.40gb"]),
    (300, [1200, 1410], "Exclusive_Process", None),
]


def settings(node):
    return [
        (
            gpu["power_limit"],
            gpu["locked_clocks"],
            gpu["compute_mode"],
            sorted(unit["profile"] for unit in gpu["mig_devices"]) if gpu["mig"] else None,
        )
        for gpu in node.state["gpus"]
    ]


def places(node):
    return sorted((unit["start"], unit["profile"]) for unit in node.state["gpus"][0]["mig_devices"])


def profiling(node):
    return node.output("grep RmProfilingAdminOnly /proc/driver/nvidia/params")[-1]


def message(run, name, kind):
    return " ".join(
        line
        for item in run.node(name)["findings"]
        if item["id"] == kind
        for line in (item["message"], *item["evidence"])
    )


def test_settings_last_through_a_boot_a_reset_an_upgrade_and_a_rollback(own_lab):
    lab = own_lab
    nodes = lab.fleet(
        {"ampere": {"gpus": ["A100"] * 2, "driver": OLD}, "hopper": {"gpus": ["H100"] * 2, "driver": OLD}}
    )
    ampere, hopper = nodes.values()
    ampere.run(
        "nvidia-smi -pl 350; nvidia-smi -i 0 -mig 1; nvidia-smi mig -i 0 -cgi 14:0 -C; nvidia-smi mig -i 0 -cgi 19:6"
    )
    found = {name: settings(node) for name, node in nodes.items()}
    snapshot = ampere.snapshot()
    assert lab.playbook("site.yml", DECLARED | PROFILING, args=["--check", "--diff"]).rc == 0
    assert ampere.snapshot() == snapshot and settings(ampere) == found["ampere"]

    run = lab.playbook("site.yml", DECLARED | PROFILING)
    assert run.rc == 0 and [settings(node) for node in nodes.values()] == [AS_DECLARED] * 2, run
    assert (0, "2g.20gb") in places(ampere), "an instance that fits stays where it is"
    assert [proof["status"] for proof in run.node("hopper")["proofs"]] == ["passed"] * 5 and profiling(hopper) == "0"
    again = lab.playbook("site.yml", DECLARED | PROFILING)
    assert again.rc == 0 and [counts["changed"] for counts in again.recap.values()] == [0, 0], again

    before = places(ampere)
    for node in nodes.values():
        node.reboot()
        node.wait_for("systemctl is-active gpufleet-gpu-settings")
        assert settings(node) == AS_DECLARED and profiling(node) == "0"
        node.run("nvidia-modprobe -u -c0")
    assert places(ampere) == before

    hopper.run("nvidia-smi -r")
    drift = message(lab.playbook("playbooks/doctor.yml", DECLARED, limit="hopper"), "hopper", "inventory-drift")
    assert (
        "the power limit of 0000:1b:00.0 is 700 W, not 300 W" in drift
        and "MIG layout of 0000:1a:00.0 is empty" in drift
    )
    job = hopper.hold_gpu()
    assert not hopper.succeeds("gpufleet-gpu-settings") and settings(hopper)[0][::3] == (300, [])
    hopper.run(f"kill {job} && gpufleet-gpu-settings")
    assert settings(hopper) == AS_DECLARED

    run = upgrade(lab, NEW, **DECLARED, **PROFILING)
    assert run.rc == 0 and [settings(node) for node in nodes.values()] == [AS_DECLARED] * 2, run
    lab.driver(BAD, fault="wrong")
    other = ON | {
        "gpu_settings_mig": {"3g.40gb": 2},
        "nvidia_driver_module_params": {"RestrictProfilingToAdminUsers": 1},
    }
    other |= {"gpu_settings_compute_mode": "default", "gpu_settings_power_limit": 250}
    for name, node in nodes.items():
        run = upgrade(lab, BAD, name, **other)
        assert "upgrade-rolled-back" in run.findings(name) and (settings(node), profiling(node)) == (
            AS_DECLARED,
            "0",
        ), run

    run = lab.playbook(
        "playbooks/uninstall.yml", ON | {"gpufleet_allow_uninstall": True, "uninstall_components": ["gpu_settings"]}
    )
    assert run.rc == 0 and {name: settings(node) for name, node in nodes.items()} == found, run
    assert not ampere.succeeds("ls -d /var/lib/gpufleet/gpu-settings* || command -v gpufleet-gpu-settings")


def test_what_cannot_be_set_is_refused_and_what_did_not_take_is_said(own_lab):
    lab, whole = own_lab, {"gpu_settings_mig": {"7g.80gb": 1}}
    cases = {
        "deaf": ({"model": "H100", "ignores": ["SetPowerManagementLimit"]}, {"gpu_settings_power_limit": 400}),
        "guest": ({"model": "A100", "ignores": ["reset"]}, whole | {"gpu_settings_ecc": False}),
        "busy": ("H100", whole),
        "capped": ("H100", {"gpu_settings_power_limit": "400W"}),
        "parted": ("H100", whole),
        "shy": ({"model": "H100", "nvml": {"profiles_only_under_mig": 1}}, {"gpu_settings_mig": {"1g.5gb": 1}}),
    }
    nodes = lab.fleet({name: {"gpus": [gpu], "driver": OLD, "vars": own} for name, (gpu, own) in cases.items()})
    nodes["parted"].write("/etc/systemd/system/multi-user.target.wants/nvidia-mig-manager.service", "")
    jobs = {name: nodes[name].hold_gpu() for name in ("busy", "capped")}
    assert "All done." in nodes["deaf"].output("nvidia-smi -pl 400")

    run = lab.playbook("site.yml", ON)

    assert "is 700 W, not 400 W" in message(run, "deaf", "gpu-setting-failed"), run
    assert "waits for a reboot" in message(run, "guest", "gpu-setting-pending")
    assert "MIG mode of 0000:1a:00.0 waits for a reset" in message(run, "guest", "gpu-setting-pending")
    assert "gpu-in-use" in run.findings("busy", "error") and "mig-managed-elsewhere" in run.findings("parted")
    assert [settings(nodes[name])[0][::3] for name in ("busy", "capped", "parted")] == [
        (700, None),
        (400, None),
        (700, None),
    ]
    assert "gpu-setting-invalid" in run.findings("shy") and not nodes["shy"].state["gpus"][0]["mig"]
    assert all(nodes[name].succeeds(f"kill -0 {job}") for name, job in jobs.items())

    nodes["guest"].reboot()
    nodes["guest"].wait_for("systemctl is-active gpufleet-gpu-settings")
    assert (settings(nodes["guest"])[0][3], nodes["guest"].state["gpus"][0]["ecc"]) == (["7g.80gb"], False)

    nodes["busy"].run(f"kill {jobs['busy']}")
    wrong = {
        "watts": ({"gpu_settings_power_limit": 900}, "takes 60 to 700 W, and not 900"),
        "room": ({"gpu_settings_mig": {"4g.40gb": 1, "2g.20gb": 2}}, "has no room for"),
        "profile": ({"gpu_settings_mig": {"1g.5gb": 7}}, "1g.10gb (up to 7)"),
        "option": ({"nvidia_driver_module_params": {"EnableGPUFirmware": 0}}, "the nearest is NVreg_EnableGpuFirmware"),
    }
    for name, (own, _words) in wrong.items():
        lab.alias(name, nodes["busy"], own)
    run = lab.playbook("site.yml", ON, args=["--check"], limit=list(wrong))
    assert all(
        words in " ".join(run.output.split()) and run.recap[name]["failed"] for name, (_own, words) in wrong.items()
    ), run
    run = lab.playbook(examples.of_role("gpu_settings", "busy") + examples.needing("settings", "busy"))
    assert run.rc == 0 and settings(nodes["busy"])[0][0] == 200, run


def test_a_node_that_people_use_gets_a_power_limit_and_loses_nothing(own_lab):
    node = lived_in.start(own_lab)
    node.hold_gpu()
    sites, capped = lived_in.state(node), ON | {"gpu_settings_for": [{"gpus": [0], "power_limit": 350}]}
    for disruptive in ({"gpu_settings_mig": False}, PROFILING):
        run = own_lab.playbook("site.yml", capped | disruptive)
        assert "gpu-in-use" in run.findings("lived-in", "error") and lived_in.state(node) == sites, run
    run = own_lab.playbook("site.yml", capped)
    assert run.rc == 0 and lived_in.state(node) == sites.replace("400.00 W", "350.00 W", 1), run
    assert lived_in.job_advances(node)
