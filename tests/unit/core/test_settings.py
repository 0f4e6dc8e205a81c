"""Variables and inventories as people type them."""

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core import secrets, settings, spelling
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.inventory import fleet_pattern
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    "typed", [["driver", "cuda"], "driver,cuda", "driver, cuda\r", "[driver, cuda]", "driver,cuda,"]
)
def test_a_list_may_be_typed_as_text(typed):
    assert ALL.read_settings({"gpufleet_components": typed})["gpufleet_components"] == ["driver", "cuda"]


@pytest.mark.parametrize(
    ("typed", "meant"), [("yes", True), ("true", True), ("False", False), ("no\r", False), ("", False)]
)
def test_a_switch_may_be_typed_as_text(typed, meant):
    assert ALL.read_settings({"gpufleet_allow_reboot": typed})["gpufleet_allow_reboot"] is meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("cuda_verison", "cuda_version"),
        ("nvidia_driver_flavour", "nvidia_driver_flavor"),
        ("gpuflet_components", "gpufleet_components"),
        ("gpufleet_reboot_allowed", "gpufleet_"),
        ("gpufleet_component", "gpufleet_components"),
    ],
)
def test_a_misspelt_variable_is_refused_with_the_nearest_name(typed, meant):
    with pytest.raises(Problem, match=f"{typed} is not a variable; the nearest is {meant}"):
        ALL.read_settings({typed: "x"})


@pytest.mark.parametrize("name", ["conda_version", "cudnn_version", "cuda_home", "nvidia_driver_package_version"])
def test_other_roles_variables_are_left_alone_and_never_templated(name):
    assert name not in ALL.read_settings({name: "{{ undefined }}"}, resolve=pytest.fail)


def test_a_wrong_value_is_named():
    with pytest.raises(Problem) as raised:
        ALL.read_settings({"gpufleet_components": ["driver", "cdua"]})
    assert "cdua" in raised.value.finding["evidence"][0]


def test_secrets_stay_out_of_the_plan():
    read = ALL.read_settings({"gpufleet_proxy": "http://me:hunter2@127.0.0.1:1"})
    assert "hunter2" in str(read)
    assert "hunter2" not in str(secrets.without_secrets(read))


def test_a_number_means_the_one_known_version_that_it_can():
    assert settings.version_text("v", 550.12, ["550.120", "550.127.05"]) == "550.120"
    assert settings.version_text("v", 580, []) == "580"
    with pytest.raises(Problem, match="2.1 or 2.10"):
        settings.version_text("v", 2.1, ["2.1", "2.10"])


@given(st.text("abc_", min_size=2, max_size=12), st.data())
def test_one_slip_of_any_kind_is_within_one(word, data):
    at = data.draw(st.integers(0, len(word) - 2))
    head, a, b, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
    for slipped in (head + b + tail, head + "x" + a + b + tail, head + "x" + b + tail, head + b + a + tail):
        assert spelling.within_slips(slipped, word, 1)
    assert not spelling.within_slips(head + "xy" + tail, word, 1)


@pytest.mark.parametrize(
    ("groups", "pattern"),
    [
        ({"all": ["a"]}, "all"),
        ({"all": ["a", "b"], "gpu_nodes": ["a"], "gpu_nodes_old": ["b"]}, "gpu_nodes"),
        (
            {"all": ["a", "b"], "gpu_nodes": ["a"], "kubernetes_control_plane": ["b"]},
            "gpu_nodes:kubernetes_control_plane",
        ),
    ],
)
def test_which_hosts_are_the_fleet(groups, pattern):
    assert fleet_pattern(groups) == pattern


@pytest.mark.parametrize(
    ("groups", "said"),
    [
        ({"all": []}, "has no host"),
        ({"all": ["a"], "gpu_nodes": []}, "gpu_nodes has no host"),
        *[
            ({"all": ["a"], near: ["a"]}, f"group {near}, but")
            for near in ("gpu-nodes", "GPU_Nodes", "gpu_node", "gpunodes")
        ],
    ],
)
def test_an_inventory_without_a_fleet_is_refused(groups, said):
    with pytest.raises(Problem, match=said):
        fleet_pattern(groups)
