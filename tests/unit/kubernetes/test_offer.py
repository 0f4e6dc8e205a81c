"""What a node offers and how it is labelled, and the DaemonSet that follows from that."""

import json
import re

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.device_plugin.offer import (
    GPU,
    OUR_LABELS,
    offer,
)
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.device_plugin.plugin_objects import daemon_set
from hypothesis import given
from hypothesis import strategies as st
from unit.fake_node import node_of

SMALL, LARGE = "nvidia.com/mig-1g.10gb", "nvidia.com/mig-3g.40gb"


def node_with(*gpus):
    """A model's name, or a list of an A100's MIG profiles."""
    node = node_of(gpus=[gpu if isinstance(gpu, str) else "A100" for gpu in gpus], driver="580.196.07")
    for facts, gpu in zip(node.gpus, gpus, strict=True):
        if isinstance(gpu, list):
            facts.update(mig_enabled=True, mig_devices=[{"profile": name, "memory_mib": 9728} for name in gpu])
    return node


def wanted(**short):
    return ALL.read_settings({f"k8s_device_plugin_{name}": value for name, value in short.items()})


def test_the_labels_of_a_plain_node():
    offered = offer(node_with("V100", "V100"), wanted())
    assert offered.resources == {GPU: 2}
    assert {key.removeprefix("nvidia.com/"): value for key, value in offered.labels.items()} == {
        "gpu.present": "true",
        "gpu.product": "Tesla-V100-PCIE-32GB",
        "gpu.count": "2",
        "gpu.memory": "32768",
        "gpu.family": "volta",
        "gpu.compute.major": "7",
        "gpu.compute.minor": "0",
        "gpu.replicas": "1",
        "gpu.sharing-strategy": "none",
        "mig.strategy": "none",
        "cuda.driver-version.full": "580.196.07",
        "cuda.driver-version.major": "580",
        "cuda.driver-version.minor": "196",
        "cuda.driver-version.revision": "07",
        "cuda.runtime-version.full": "13.0",
        "cuda.runtime-version.major": "13",
        "cuda.runtime-version.minor": "0",
    }


def test_time_slicing_multiplies_what_is_offered_but_not_the_count():
    offered = offer(node_with("T4", "T4"), wanted(replicas=4))
    assert offered.resources == {GPU: 8}
    assert (offered.labels[f"{GPU}.count"], offered.labels[f"{GPU}.product"]) == ("2", "Tesla-T4-SHARED")


def test_a_node_with_two_models_cannot_be_picked_by_model():
    offered = offer(node_with("V100", "T4"), wanted())
    assert offered.resources == {GPU: 2} and len(offered.mixed_models) == 2
    assert not {f"{GPU}.product", f"{GPU}.memory", f"{GPU}.family"} & set(offered.labels)


def test_a_gpu_set_aside_for_a_virtual_machine_is_not_offered():
    node = node_with("V100", "V100")
    node.gpus[1]["bound_driver"] = "vfio-pci"
    assert offer(node, wanted()).resources == {GPU: 1}


@pytest.mark.parametrize(
    ("gpus", "asked", "strategy", "resources"),
    [
        ([["1g.10gb"] * 7] * 2, "auto", "single", {GPU: 14}),
        ([["1g.10gb"] * 2], "mixed", "mixed", {SMALL: 2}),
        ([["1g.10gb", "3g.40gb"], "A100"], "auto", "mixed", {GPU: 1, SMALL: 1, LARGE: 1}),
        ([["1g.10gb+me"], []], "auto", "mixed", {SMALL + ".me": 1}),
        (["A100"], "single", "single", {GPU: 1}),
    ],
)
def test_mig(gpus, asked, strategy, resources):
    offered = offer(node_with(*gpus), wanted(mig_strategy=asked))
    assert (offered.mig_strategy, offered.resources) == (strategy, resources)
    assert all(OUR_LABELS.fullmatch(key) for key in offered.labels)


@pytest.mark.parametrize(
    ("gpus", "asked"),
    [([["1g.10gb"]], "none"), ([["1g.10gb"], "A100"], "single"), ([["1g.10gb", "3g.40gb"]], "single"), ([[]], "auto")],
)
def test_a_mig_layout_that_the_plugin_cannot_offer_is_refused(gpus, asked):
    with pytest.raises(Problem) as raised:
        offer(node_with(*gpus), wanted(mig_strategy=asked))
    assert raised.value.finding["id"] == "device-plugin-mig"
    assert len(raised.value.finding["evidence"]) == len(gpus)


ANY_NODE, SHARED = node_with("T4"), wanted(replicas=2)


@given(st.text(max_size=100) | st.text("a -_.(", max_size=100))
def test_any_name_gives_a_valid_label_or_none(name):
    ANY_NODE.gpus[0]["name"] = name
    for value in offer(ANY_NODE, SHARED).labels.values():
        assert re.fullmatch(r"[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?", value, re.ASCII)


def built(node, selinux=False, handover="variable", **short):
    return daemon_set(offer(node, wanted(**short)), wanted(**short), selinux, handover)


def test_nodes_share_a_daemon_set_exactly_when_the_plugins_settings_agree():
    node = node_with("V100")
    assert built(node) == built(node_with("T4", "T4"), taint=True)
    others = [
        built(node, pass_device_specs=False),
        built(node, replicas=2),
        built(node, image="other"),
        built(node, mig_strategy="mixed"),
    ]
    assert len({item["metadata"]["name"] for item in [built(node), *others]}) == 5


def test_the_plugin_has_no_more_rights_than_its_settings_need():
    def rights(*arguments, **short):
        short = {"pass_device_specs": False, **short}
        return built(*arguments, **short)["spec"]["template"]["spec"]["containers"][0]["securityContext"]

    node = node_with("A100")
    assert rights(node, replicas=4) == {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
    assert rights(node_with(["1g.10gb"])) == {"privileged": True}
    assert rights(node, handover="mounts") == {"capabilities": {"add": ["SYS_ADMIN"]}}
    assert rights(node, pass_device_specs=True) == {"privileged": True}
    assert rights(node, True)["seLinuxOptions"] == {"type": "spc_t"}


def test_time_slicing_names_each_resource_of_the_node():
    template = built(node_with(["1g.10gb"], "A100"), replicas=3)["spec"]["template"]
    config = json.loads(template["metadata"]["annotations"]["gpufleet.stack/config"])
    assert config["sharing"]["timeSlicing"]["resources"] == [{"name": name, "replicas": 3} for name in (GPU, SMALL)]
