"""Acceptance of a delivery of eight nodes, and the component rdma that gets them ready."""

import pytest
from lab import examples, images, nccl
from lab.upgrading import OLD

# The stand-in libcuda has no tensor cores, and neither has this model.
GPU = "P100"
ON = {"gpufleet_components": ["rdma"]}
QUICK = ON | {"acceptance_seconds": 1, "acceptance_nccl_timeout": 20}
PLAYBOOK = "playbooks/acceptance.yml"
# A stand-in for the one command by which a site's OFED is known.
OFED = "#!/bin/sh\necho MLNX_OFED_LINUX-24.10-1.1.4.0:\n"


@pytest.fixture(scope="module")
def nodes(lab):
    image = images.derive("verbs", packages=["libibverbs1"])
    options = {"gpus": [GPU] * 2, "ports": [{}, {}], "driver": OLD, "image": image, "files": {nccl.PATH: nccl.build()}}
    nodes = lab.fleet({f"n{number}": options for number in range(1, 9)})
    for node in nodes.values():
        node.write("/usr/bin/ofed_info", OFED, "755")
    run = lab.playbook("site.yml", ON)
    assert run.rc == 0, run
    return nodes


def said(run):
    """By node, each error and warning."""
    found = {
        name: [item for item in node["findings"] if item["severity"] != "info"]
        for name, node in run.fleet["nodes"].items()
    }
    return {name: items for name, items in found.items() if items}


def sheet(lab, name):
    return max((lab.report_dir / "acceptance").glob(f"{name}-*.html")).read_text()


def set_port(node, index, **values):
    node.set(
        ports=[dict(port, **values) if number == index else port for number, port in enumerate(node.state["ports"])]
    )


def test_a_good_delivery_passes(lab, nodes):
    assert nodes["n1"].succeeds("test -d /sys/module/nvidia_peermem && ! dpkg -s rdma-core"), "the site's OFED stays"
    expected = {"gpus": 2, "model": "P100", "pcie_width": "x16", "rdma_ports": 2, "rdma_rate_gbps": "400 Gb/s"}
    run = lab.playbook(PLAYBOOK, QUICK | {"acceptance_expect": expected}, args=["--forks=3"])
    assert run.rc == 0 and said(run) == {} and "Acceptance: 8 of 8 passed" in run.output, run
    assert [line.partition(": ")[2] for line in run.output.splitlines() if line.startswith("NCCL, round")] == [
        "8 x alone",
        "4 x pair",
        "1 x all",
    ]
    assert all(
        text in sheet(lab, "n3")
        for text in (">PASS<", "95 GB/s through NET/IB/GDRDMA", nodes["n3"].state["gpus"][1]["uuid"])
    )


def test_each_fault_is_named_alone_and_the_others_pass(lab, nodes):
    nodes["n1"].set(gpu=1, fault="dull")
    nodes["n2"].set(gpu=0, link_width=4)
    nodes["n4"].set(gpu=1, power_limit=125)
    set_port(nodes["n5"], 1, rate=200)
    nodes["n7"].set(nccl_fault="hang")

    run = lab.playbook(PLAYBOOK, QUICK)

    found = said(run)
    assert {name: [item["id"] for item in items] for name, items in found.items()} == {
        "n1": ["acceptance-slow"],
        "n2": ["pcie-link-narrow"],
        "n4": ["gpu-power-capped"],
        "n5": ["nccl-failed", "rdma-port-slow"],
        "n7": ["nccl-failed"],
    }, run
    assert [found[name][0]["gpu"]["index"] for name in ("n1", "n2", "n4")] == [1, 0, 1]
    assert all("mlx5_1:1" in item["message"] for item in found["n5"])
    assert "its own past" in " ".join(found["n1"][0]["evidence"]) and "Measuring again: n1\n" in run.output
    assert [name for name, counts in run.recap.items() if counts["failed"]] == list(found)
    assert [name for name in nodes if ">PASS<" in sheet(lab, name)] == ["n3", "n6", "n8"]
    for node in nodes.values():
        assert not node.succeeds("pgrep -f '[A]nsiballZ|^/usr/bin/python3$' || ls -d /run/gpufleet/detached/*/")
    assert "acceptance-failed" in lab.playbook("playbooks/doctor.yml", ON, limit="n1").findings("n1", "warning")


def test_what_was_not_tested_is_no_pass(lab, nodes):
    busy, bare, gone = nodes["n3"], nodes["n6"], lab.unreachable("gone")
    job = busy.hold_gpu()
    bare.run(f"rm {nccl.PATH} && ldconfig")
    run = lab.playbook(PLAYBOOK, QUICK, limit=["n3", "n6", "n8", "gone"])
    assert "Acceptance: 0 of 4 passed" in run.output, run
    for name, reason in (("n3", "In use by sleep"), ("n6", "libnccl.so.2 was not found"), ("n8", "need a second node")):
        assert reason in sheet(lab, name) and "acceptance-incomplete" in run.findings(name)
    assert ">FAIL<" in sheet(lab, "gone") and busy.succeeds(f"kill {job}")
    gone.remove()


def test_the_examples_run(lab, nodes):
    run = lab.playbook(
        examples.of_role("acceptance", "n3", acceptance_seconds=1) + examples.needing("an acceptance", "n3"), ON
    )
    assert run.rc == 0 and "acceptance_nccl is off" in sheet(lab, "n3"), run


def test_rdma_on_a_node_that_people_use(own_lab):
    limits = {"/etc/security/limits.d/50-site.conf": "* - memlock 64\n* - nofile 4096\n"}
    node = own_lab.node("a", gpus=["H100"], ports=[{}, {"up": False}], driver=OLD, files=limits)
    own_lab.node("plain", driver=OLD)
    job, before = node.hold_gpu(), node.snapshot()
    seen = own_lab.playbook("playbooks/doctor.yml")
    assert {name: [item["id"] for item in items] for name, items in said(seen).items()} == {
        "a": ["rdma-verbs-missing", "rdma-memlock"]
    }
    assert own_lab.playbook("site.yml", ON, args=["--check", "--diff"]).rc == 0 and node.snapshot() == before

    assert own_lab.playbook(examples.of_role("rdma")).rc == 0
    again = own_lab.playbook("site.yml", ON)
    assert again.rc == 0 and [counts["changed"] for counts in again.recap.values()] == [0, 0], again
    assert node.succeeds(f"dpkg -s rdma-core ibverbs-providers && ! test -d /sys/module/nvidia_peermem && kill {job}")
    node.reboot()
    node.run("nvidia-smi -L && nvidia-modprobe -u -c0")
    assert said(own_lab.playbook("playbooks/doctor.yml", ON)) == {}

    assert own_lab.playbook("playbooks/uninstall.yml", ON | {"gpufleet_allow_uninstall": True}).rc == 0
    assert node.output("ls /etc/security/limits.d") == "50-site.conf" and not node.succeeds("command -v rdma-ndd")
