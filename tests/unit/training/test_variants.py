"""Which PyTorch and JAX a node gets, and what it is told when none fits."""

import pytest
import yaml
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.environments import teams
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.catalog import Catalog
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows import fits
from hypothesis import given
from hypothesis import strategies as st
from lab.training import variant_wheel
from unit.fake_node import FakeNode, node_of
from unit.planning import errors, planned

NEW, OLD = "580.178.04", "570.211.01"


def plan(entry, gpus=("H100",), driver=NEW, node=None, purpose="site", glibc="2.36", **variables):
    entry = {"name": "e", **(yaml.safe_load(entry) if isinstance(entry, str) else entry)}
    variables = {"gpufleet_components": ["driver", "pytorch", "jax"], "gpufleet_environments": [entry], **variables}
    return planned(node or node_of(gpus=gpus, driver=driver, glibc=glibc), purpose, **variables)


def chosen(*arguments, **options):
    draft = plan(*arguments, **options)
    assert errors(draft) == {}
    (environment,) = draft.plan["environments"]
    return environment


@pytest.mark.parametrize(
    ("entry", "node", "title", "python"),
    [
        ("pytorch: auto", {"gpus": ["V100"]}, "PyTorch 2.14 (cu126)", "3.13"),
        ("pytorch: auto", {"gpus": ["B200"]}, "PyTorch 2.16 (cu132)", "3.14"),
        ("pytorch: auto", {"gpus": ["B200"], "driver": OLD}, "PyTorch 2.11 (cu128)", "3.13"),
        ("pytorch: auto", {"gpus": ["H100", "V100"]}, "PyTorch 2.14 (cu126)", "3.13"),
        ("pytorch: auto", {"gpus": ["L40S"], "driver": OLD}, "PyTorch 2.14 (cu126)", "3.13"),
        ("pytorch: auto", {"gpus": ["V100"], "glibc": "2.17"}, "PyTorch 2.6 (cu124)", "3.12"),
        ("pytorch: auto", {"gpus": ["K80"], "driver": "470.256.02"}, "PyTorch 2.7 (cu118)", "3.12"),
        ("{pytorch: auto, python: 3.10}", {}, "PyTorch 2.14 (cu130)", "3.10"),
        ("pytorch: '2.10'", {"gpus": ["V100"]}, "PyTorch 2.10 (cu128)", "3.13"),
        ("pytorch: 2.11", {"gpus": ["V100"]}, "PyTorch 2.11 (cu126)", "3.13"),
        ("pytorch: 2.14.1+cu126", {}, "PyTorch 2.14.1 (cu126)", "3.13"),
        ("{pytorch: ' Auto ', variant: CU128}", {}, "PyTorch 2.11 (cu128)", "3.13"),
        ("jax: auto", {"gpus": ["V100"]}, "JAX 0.12 (cuda12)", "3.14"),
        ("jax: auto", {"gpus": ["B200"]}, "JAX 0.12 (cuda13)", "3.14"),
        ("jax: auto", {"driver": OLD}, "JAX 0.12 (cuda12)", "3.14"),
        ("jax: auto", {"glibc": "2.17"}, "JAX 0.6 (cuda12)", "3.12"),
        ("jax: 0.10", {}, "JAX 0.10 (cuda13)", "3.13"),
    ],
)
def test_the_newest_that_fits(entry, node, title, python):
    environment = chosen(entry, **node)
    assert (environment["title"], environment["python"]) == (title, python)


@pytest.mark.parametrize(
    ("entry", "node", "kind", "said"),
    [
        ("pytorch: 2.10", {}, "setting-invalid", "2.1 or 2.10"),
        ("pytorch: 2.16", {"gpus": ["V100"]}, "framework-gpu-not-covered", "newest that fits is PyTorch 2.14 (cu126)"),
        ("pytorch: 2.15", {"driver": OLD}, "framework-driver-too-old", "newest that fits is PyTorch 2.14 (cu126)"),
        ("pytorch: 2.14", {"gpus": ["B200"], "driver": OLD}, "framework-driver-too-old", "is PyTorch 2.11 (cu128)"),
        ("pytorch: 2.6", {"gpus": ["B200"]}, "framework-gpu-not-covered", "is PyTorch 2.16 (cu132)"),
        ("pytorch: 2.7", {"glibc": "2.17"}, "framework-incompatible", "glibc 2.28"),
        ("{pytorch: 2.16, python: 3.9}", {}, "framework-incompatible", "is PyTorch 2.8 (cu128)"),
        ("jax: auto", {"gpus": ["K80"], "driver": "470.256.02"}, "framework-gpu-not-covered", "No release"),
        ("pytorch: 1.13", {}, "version-unknown", "1.13"),
        ("pytorch: true", {}, "version-unknown", "True"),
        ("jax: 0.4.13", {}, "version-unknown", "0.4.13"),
        ("{pytorch: 2.16, variant: cu126}", {}, "version-unknown", "only cu132"),
        ("{pytorch: auto, python: latest}", {}, "setting-invalid", "latest"),
        ("{pytorch: auto, cuda: '12.6'}", {}, "setting-invalid", "only for TensorFlow"),
        ("{pytorch: auto, horovod: true}", {}, "setting-invalid", "only for TensorFlow"),
        ("{pytorch: auto, jax: auto}", {}, "setting-invalid", "pytorch and jax"),
        ("pytorch:", {}, "setting-invalid", "no framework"),
    ],
)
def test_what_does_not_fit_is_refused(entry, node, kind, said):
    found = errors(plan(entry, **node))
    assert list(found) == [kind] and said in found[kind]


def test_no_toolkit_is_installed_and_the_wheels_libraries_come_first():
    draft = plan("pytorch: auto", cuda_modulefiles=True)
    (environment,) = draft.plan["environments"]
    assert draft.plan["toolkits"] == draft.plan["libraries"] == [] and "cuda" not in draft.plan["roles"]
    assert environment["pytorch"] == {"version": "2.16", "variant": "cu132"}
    module = draft.plan["modulefiles"]["pytorch"][0]["content"]
    assert f'prepend-path LD_LIBRARY_PATH "{environment["prefix"]}/cuda-libraries"' in module and "CUDA_" not in module


def test_the_build_has_to_fit_the_driver_that_the_plan_installs():
    assert chosen("pytorch: auto", driver=None, nvidia_driver_version="570")["title"] == "PyTorch 2.14 (cu126)"


def test_only_a_variant_that_is_not_the_usual_one_needs_its_makers_index():
    entry = {"pytorch": "2.14", "packages": ["torchvision>=0.29", "torchmetrics"]}
    assert "variant_index" not in chosen(entry)["build"]["options"]
    options = chosen(entry, ["V100"])["build"]["options"]
    assert options["variant_index"].endswith("/whl/cu126")
    assert options["of_variant"] == ["torch==2.14.*", "torchvision>=0.29"]


def test_jax_is_held_to_a_cudnn_that_knows_the_gpu():
    limit = "nvidia-cudnn-cu12<=9.10.2.21"
    assert limit in chosen("jax: auto", ["V100"])["build"]["inputs"]["constraints"]
    assert limit not in chosen("jax: auto", ["T4"], OLD)["build"]["inputs"]["constraints"]


def test_auto_keeps_the_release_that_the_node_has_for_as_long_as_it_fits(tmp_path):
    node, tree = FakeNode(tmp_path, gpus=["H100"], driver=NEW), "/opt/gpufleet/environments/e-1"
    node.link("/opt/gpufleet/envs/e", tree)
    for name, text in variant_wheel.files("2.12.1+cu130", "13.0", "sm_80 sm_90").items():
        node.write(f"{tree}/lib/python3.11/site-packages/{name}", text)
    kept = chosen("pytorch: auto", node=node.node())
    assert (kept["title"], kept["python"]) == ("PyTorch 2.12 (cu130)", "3.11")
    back = {"nvidia_driver_version": OLD, "nvidia_driver_allow_downgrade": True}
    assert chosen("pytorch: auto", node=node.node(), **back)["title"] == "PyTorch 2.14 (cu126)"
    assert list(errors(plan("pytorch: auto", node=node.node(), purpose="upgrade", **back))) == ["driver-change-breaks"]


def test_an_entry_whose_component_is_off_is_named():
    draft = plan("pytorch: auto", gpufleet_components=["driver"])
    assert draft.plan["environments"] == []
    assert "Add pytorch to gpufleet_components." in [item["fix"] for item in draft.findings]


def test_tensorflows_environments_keep_the_names_under_which_nodes_and_locks_have_them():
    entries = [{"name": "new", "tensorflow": "2.9"}, {"name": "old", "tensorflow": "1.15.5+nv23.03"}]
    draft = planned(node_of(driver=NEW), gpufleet_components=["tensorflow"], gpufleet_environments=entries)
    assert [(item["build"]["name"], item["build"]["lock"]) for item in draft.plan["environments"]] == [
        ("new-e6e1c71164c0", "new-debian12-x86_64-e6e1c71164c0"),
        ("old-e81b5c57ef49", "old-debian12-x86_64-7a54e6de4f3e"),
    ]


def test_fits_answers_for_both():
    def ask(gpu, architecture="x86_64", **question):
        return fits.answer(gpu, {"os": "ubuntu2404", "architecture": architecture, **question})

    assert ask("V100", pytorch="auto")["environment"]["pytorch"] == {"version": "2.14", "variant": "cu126"}
    assert ask("B200", jax="auto")["environment"] == {"jax": {"version": "0.12", "variant": "cuda13"}, "python": "3.14"}
    assert ask("GH200", "aarch64", pytorch="auto")["fits"] and not ask("GH200", "aarch64", pytorch="2.10")["fits"]
    assert ask("V100", pytorch="auto")["toolkits"] == [] and not ask("V100", pytorch="2.15")["fits"]
    with pytest.raises(Problem, match="one at a time"):
        ask("V100", pytorch="auto", jax="auto")


def test_a_variants_name_says_its_cuda_and_each_default_is_listed():
    for framework in ("pytorch", "jax"):
        for release in Catalog()[framework].values():
            assert framework == "jax" or release["default"] in release["variants"]
            for name, facts in release["variants"].items():
                assert name.lstrip("cuda") == facts["cuda"].replace(".", "")


@given(st.integers(1, 30))
def test_every_node_is_in_one_small_team_and_agrees_with_its_mates(count):
    nodes = [f"n{number}" for number in range(count)]
    for node in nodes:
        team = teams.team_of(node, nodes)
        assert node in team and min(count, 2) <= len(team) <= 3
        assert all(teams.team_of(mate, nodes) == team for mate in team)
