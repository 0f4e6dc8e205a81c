"""A driver that came as packages is compiled before the drain too, on apt and dnf, with ansible-core 2.16."""

import json

import pytest
from lab import controllers, enterprise, nvidia_packages
from lab.upgrading import LOG, NEW, OLD, drained, loaded, variables

# Notes each compile of the driver in the log that the drain and return hooks write to.
WATCHED_MAKE = f"""#!/bin/bash
case "$*" in *obj-m=*) echo compile 0 >>{LOG} ;; esac
exec -a make /usr/bin/make.real "$@"
"""


def upgrade(lab, version, args=(), limit=None, **more):
    for node in lab.nodes.values():
        node.run(f"rm -f {LOG}")
    wanted = variables(lab, version, **more)
    return lab.playbook("playbooks/upgrade.yml", wanted, args, limit=limit, program=controllers.oldest())


@pytest.fixture(scope="module")
def nodes(lab):
    enterprise.publish(lab)
    nvidia_packages.publish_rpms(lab, OLD, NEW)
    nvidia_packages.publish_debs(lab, OLD, NEW)
    started = enterprise.fleet(lab, {"rocky": enterprise.rocky9(lab, gpus=["H100"])})
    started["debian"] = lab.node("debian", gpus=["H100"], nvswitches=4)
    lab.vars.update(nvidia_driver_method="package", nvidia_driver_version=OLD)
    run = lab.playbook("site.yml", {"gpufleet_components": ["driver"]}, program=controllers.oldest())
    assert run.rc == 0, run
    for node in started.values():
        node.run("mv /usr/bin/make /usr/bin/make.real")
        node.write("/usr/bin/make", WATCHED_MAKE, "755")
    return started


def test_check_mode_plans_and_changes_nothing(lab, nodes):
    before = [node.snapshot() for node in nodes.values()]
    run = upgrade(lab, NEW, ["--check", "--diff"])
    assert run.rc == 0 and {run.node(name)["plan"]["driver"]["version"] for name in nodes} == {NEW}, run
    assert [node.snapshot() for node in nodes.values()] == before
    assert [drained(node) for node in nodes.values()] == [[], []]


def test_a_failed_check_brings_the_old_packages_back_with_no_compile_after_the_drain(lab, nodes):
    check = lab.folder / "check.yml"
    # The repository goes out of reach at the worst moment.
    cut = """echo 'Acquire::http::Proxy "http://127.0.0.1:9";' >/etc/apt/apt.conf.d/99cut; false"""
    check.write_text(json.dumps([{"ansible.builtin.raw": f"grep -x {OLD} /sys/module/nvidia/version || {{ {cut}; }}"}]))
    nodes["debian"].run("apt-get clean")
    run = upgrade(lab, NEW, limit="debian", gpufleet_upgrade_check_tasks=str(check))
    nodes["debian"].run("rm /etc/apt/apt.conf.d/99cut")
    assert "upgrade-rolled-back" in run.findings("debian", "error"), run
    assert drained(nodes["debian"]) == ["compile", "drain", "return"]
    assert loaded(nodes["debian"]) == OLD
    assert nodes["debian"].output("dpkg-query -W -f '${Version}\\n' '*nvidia*' | sort -u | grep .") == f"{OLD}-1"


def test_the_whole_set_moves_and_later_builds_compile_again(lab, nodes):
    run = upgrade(lab, NEW)
    assert run.rc == 0, run
    assert drained(nodes["debian"]) == ["drain", "return"]
    assert drained(nodes["rocky"]) == ["compile", "drain", "return"]
    assert nodes["debian"].output("nv-fabricmanager --version").endswith(NEW)
    assert nodes["rocky"].read("/etc/dnf/plugins/versionlock.list").count(NEW) == 6
    for node in nodes.values():
        assert loaded(node) == NEW
        assert node.output("dkms status").startswith(f"nvidia/{NEW}, ")
        assert node.output("find /etc/dkms /var/cache/gpufleet -name 'nvidia-*.conf' -o -name stage") == ""


def test_a_node_whose_packages_have_left_the_repository_is_not_drained(lab, nodes):
    nvidia_packages.publish_rpms(lab, OLD)
    for package in lab.server.root.rglob(f"*_{NEW}-1_*.deb"):
        package.unlink()
    nvidia_packages.publish_debs(lab, OLD)
    nodes["rocky"].run("dnf clean all")
    run = upgrade(lab, OLD)
    for name, node in nodes.items():
        assert list(run.findings(name, "error")) == ["package-unavailable"], run
        assert (drained(node), loaded(node)) == ([], NEW)
