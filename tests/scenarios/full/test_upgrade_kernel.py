"""A kernel update takes the upgrade's path, with the old kernel as the fallback."""

import json

from lab import Kernel, nvidia
from lab.upgrading import NEW, OLD, drained, loaded, upgrade

BEFORE, AFTER = "6.1.0-26-amd64", "6.1.0-30-amd64"


def test_the_new_kernel_becomes_the_default_only_once_it_is_proved(lab):
    check = lab.folder / "check.yml"
    check.write_text(json.dumps([{"name": "Site check", "ansible.builtin.raw": f"test $(uname -r) = {BEFORE}"}]))
    nodes = lab.fleet(
        {
            "good": {"driver": OLD, "vars": {"nvidia_driver_version": "auto"}},
            "bad": {"driver": OLD, "vars": {"gpufleet_upgrade_check_tasks": str(check)}},
        }
    )
    for node in nodes.values():
        node.offer(Kernel(AFTER).image(), Kernel(AFTER).headers())

    run = upgrade(lab, NEW, kernel_headers_release=AFTER, gpufleet_allow_reboot=True)

    assert run.findings("good", "error") == {}, run
    assert "upgrade-rolled-back" in run.findings("bad", "error"), run
    for name, kernel in (("good", AFTER), ("bad", BEFORE)):
        nodes[name].reboot()
        nodes[name].wait_for("test -e /sys/module/nvidia/version")
        assert (nodes[name].output("uname -r"), loaded(nodes[name])) == (kernel, OLD)
    later = Kernel("6.1.0-31-amd64")
    nodes["good"].install(later.image(), later.headers())
    nodes["good"].reboot()
    assert nodes["good"].output("uname -r") == later.release


def test_a_kernel_is_booted_only_with_its_drivers_and_a_way_back(own_lab):
    lab, before, after = own_lab, Kernel(BEFORE), Kernel(AFTER)
    consenting = {"kernel_headers_allow_no_fallback": True}
    names = {"split": {}, "stranded": {}, "raid": {}, "consenting": consenting, "outgrown": {}}
    nodes = lab.fleet({name: {"driver": OLD, "vars": variables} for name, variables in names.items()})
    for name, node in nodes.items():
        node.offer(after.image(), after.headers(), *[after.extra_modules()] * (name == "split"))
    for name in ("split", "stranded"):
        nodes[name].install(before.extra_modules())
        nodes[name].run("modprobe ice")
    for name in ("raid", "consenting"):
        nodes[name].set(boot_on_raid=True)
    # The old driver no longer compiles, which is the usual reason to move both.
    nodes["outgrown"].write(f"/usr/src/nvidia-{OLD}/nvidia.c", nvidia.module_sources(OLD, "", "build")["nvidia.c"])

    run = upgrade(lab, NEW, kernel_headers_release=AFTER, gpufleet_allow_reboot=True, gpufleet_upgrade_batch=5)

    errors = {name: list(run.findings(name, "error")) for name in nodes}
    assert errors == dict.fromkeys(nodes, []) | {
        "stranded": ["kernel-update-blocked"],
        "raid": ["boot-without-fallback"],
    }, run
    assert "ice" in run.findings("stranded")["kernel-update-blocked"]["message"]
    assert drained(nodes["stranded"]) == drained(nodes["raid"]) == []
    assert nodes["split"].succeeds(f"test $(uname -r) = {AFTER} && modprobe ice")
    assert "next_entry=g" not in nodes["consenting"].read("/boot/grub/grubenv")
    assert nodes["outgrown"].output("dpkg --audit; ls /etc/dkms | grep autoinstall || true") == ""
