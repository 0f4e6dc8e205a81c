"""What the commonest servers have: NVSwitch boards, modules on top of the driver, and a kernel that awaits a reboot."""

import json

import yaml
from lab import Kernel, examples, nvidia, nvidia_packages, packages
from lab.upgrading import NEW, OLD, drained, loaded, upgrade

EARLIER = "570.172.08"
# Like a module that is compiled against the driver's symbols, it loads only on the release that it was built with.
GUEST = {
    "/usr/src/gdrdrv-2.5/dkms.conf": "PACKAGE_NAME=gdrdrv\nPACKAGE_VERSION=2.5\nBUILT_MODULE_NAME[0]=gdrdrv\n"
    "DEST_MODULE_LOCATION[0]=/kernel/drivers/misc\nPRE_BUILD=configure\nAUTOINSTALL=yes\n",
    "/usr/src/gdrdrv-2.5/Makefile": "obj-m := gdrdrv.o\n",
    "/usr/src/gdrdrv-2.5/configure": """#!/bin/sh
echo "#include <linux/module.h>
MODULE_VERSION(\\"$(modinfo -F version nvidia)\\"); MODULE_LICENSE(\\"MIT\\"); MODULE_INFO(depends, \\"nvidia\\");
extern int nvidia_entry(void); int gdr(void) { return nvidia_entry(); }" >gdrdrv.c
""",
}


def test_fabric_manager_moves_with_its_own_unit_and_a_slow_fabric_is_waited_for(own_lab):
    lab = own_lab
    lab.driver(EARLIER)
    for version in (EARLIER, OLD):
        lab.publish("fabric_manager", version, nvidia_packages.fabric_manager_archive(version))
    node = lab.node("hgx", gpus=["H100"] * 2, nvswitches=4)
    assert lab.playbook("site.yml", {"gpufleet_components": ["driver"], "nvidia_driver_version": EARLIER}).rc == 0
    # NVIDIA's installer reloads systemd, but before the new unit is in place.
    node.set(fabric_seconds=15)
    run = upgrade(lab, OLD)
    assert run.rc == 0 and loaded(node) == OLD, run
    assert "--fm-config-file" in node.output("systemctl show --property=ExecStart nvidia-fabricmanager")
    assert not node.succeeds("test -L /etc/systemd/system/nvidia-fabricmanager.service")


def test_the_subnet_managers_settings_lie_where_fabric_manager_looks(own_lab):
    lab = own_lab
    archive = nvidia_packages.nvlsm_archive("2025.06.5")
    url = lab.publish("nvlsm", "2025.06.5", archive)
    (file,) = lab.catalog["nvlsm"]["2025.06.5"]["files"].values()
    node = lab.node("b200", gpus=["B200"])
    section = {"nvlsm": dict(file, url=url), "path": "/opt/gpufleet/fabricmanager-1", "artifact": None}
    section.update(packages=[], optional_packages=["linux-modules-extra-0"])
    role = {"name": "gpufleet.stack.nvidia_driver", "tasks_from": "fabric_manager"}
    task = {"ansible.builtin.include_role": role, "vars": {"_nvidia_driver_side": {"fabric_manager": section}}}
    run = lab.playbook([{"hosts": "b200", "gather_facts": False, "tasks": [task]}])
    assert run.rc == 0, run
    assert node.succeeds("cd /usr/share/nvidia/nvlsm && cat nvlsm.conf grpc_mgr.conf && /opt/nvidia/nvlsm/sbin/nvlsm")


def test_a_dkms_module_on_top_of_the_driver_is_built_again(own_lab):
    node = own_lab.node("a", driver=OLD, files=GUEST)
    node.run("dkms install gdrdrv/2.5 && modprobe gdrdrv")
    run = upgrade(own_lab, NEW)
    assert run.rc == 0, run
    assert node.state["modules"]["gdrdrv"]["version"] == NEW


def test_the_reboot_for_nouveau_may_bring_up_a_newer_kernel_without_headers(own_lab):
    newer = Kernel("6.1.0-30-amd64")
    node = own_lab.node("a", nouveau="bound")
    node.install(newer.image())
    node.offer(newer.headers())
    run = own_lab.playbook("site.yml", {"gpufleet_components": ["driver"], "gpufleet_allow_reboot": True})
    assert run.rc == 0, run
    assert (node.state["kernel"], node.state["boots"]) == (newer.release, 2)


def test_a_release_is_added_with_one_command_and_then_installed(own_lab):
    lab, version, path = own_lab, "595.112.13", own_lab.folder / "own/catalog.yml"
    lab.driver("595.112.07")
    node = lab.node("a", gpus=["T4"])
    wanted = {"gpufleet_components": ["driver"], "nvidia_driver_version": 595}
    run = lab.playbook("site.yml", wanted)
    assert list(run.findings("a", "warning")) == ["driver-held-back"] and loaded(node) == "595.112.07", run

    url = f"https://us.download.nvidia.com/tesla/{version}/NVIDIA-Linux-x86_64-{version}.run"
    lab.server.add(url, nvidia.driver(version))
    adding = {"gpufleet_add_driver": version, "gpufleet_catalog_file": str(path), "gpufleet_mirror": lab.server.url}
    changed = [lab.playbook("playbooks/add_release.yml", adding).recap["localhost"]["changed"] for _time in range(2)]
    assert changed == [1, 0]
    example = examples.needing("a release", "localhost")
    lab.server.add(url.replace(version, OLD), nvidia.driver(OLD))
    assert lab.playbook(example, {"gpufleet_mirror": lab.server.url}).rc == 0

    lab.catalog["drivers"].update(yaml.safe_load(path.read_text())["gpufleet_catalog"]["drivers"])
    run = lab.playbook("playbooks/upgrade.yml", wanted)
    assert run.node("a")["status"] == "healthy" and loaded(node) == version, run


def test_a_stuck_node_is_returned_once_its_fault_is_mended(own_lab):
    node, check = own_lab.node("a", driver=OLD), own_lab.folder / "check.yml"
    check.write_text(json.dumps([{"ansible.builtin.raw": "test -e /root/mended"}]))
    assert "upgrade-stuck" in upgrade(own_lab, NEW, gpufleet_upgrade_check_tasks=str(check)).findings("a")
    node.write("/root/mended", "")
    run = upgrade(own_lab, NEW, gpufleet_upgrade_check_tasks=str(check))
    assert "upgrade-stuck" not in run.findings("a") and drained(node)[-1] == "return", run


def test_a_toolkit_gets_an_older_compiler_and_installs_without_the_old_libxml2(own_lab):
    lab = own_lab
    lab.cuda("11.8.0")
    node = lab.node("a", driver=OLD)
    # As on Ubuntu 26.04, the library is there only under its next name.
    node.run("cd /usr/lib/x86_64-linux-gnu && rm libxml2.so.2*")
    node.write("/usr/lib/x86_64-linux-gnu/libxml2.so.16", packages.shared_library("libxml2.so.16"))
    node.run("ldconfig")
    wanted = {"gpufleet_components": ["cuda"], "cuda_version": "11.8.0"}
    runs = [lab.playbook("site.yml", wanted) for _time in range(2)]
    assert [(item["name"], item["status"]) for item in runs[0].node("a")["proofs"]][-1] == (
        "nvcc cuda-11.8",
        "passed",
    ), runs[0]
    assert runs[1].recap["a"]["changed"] == 0 and node.output("sh -lc 'gcc -dumpversion'") == "12"
    assert lab.playbook("playbooks/uninstall.yml", {"gpufleet_allow_uninstall": True}).rc == 0
    assert not node.succeeds("test -e /usr/local/cuda-11.8")


def test_a_node_that_lags_its_peers_is_brought_into_line(own_lab):
    own_lab.fleet({"a": {"driver": NEW}, "b": {"driver": NEW}, "odd": {"driver": OLD}})
    assert "peer-driver" in own_lab.playbook("playbooks/doctor.yml").findings("odd")
    assert upgrade(own_lab, NEW).rc == 0
    own_lab.vars.pop("nvidia_driver_version")
    assert "peer-driver" not in own_lab.playbook("playbooks/doctor.yml").findings("odd")
