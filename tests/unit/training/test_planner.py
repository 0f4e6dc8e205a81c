"""Planning environments, Open MPI, Horovod and Jupyter for nodes that the real collectors have read."""

import json
import re

import pytest
import yaml
from ansible_collections.gpufleet.stack.plugins.module_utils.builds import layout
from ansible_collections.gpufleet.stack.plugins.module_utils.components.environments.gpu_code import coverage
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.environments import tensorflow_releases
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core import catalog
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.collection import ROOT
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.planning import make_plan
from hypothesis import given
from hypothesis import strategies as st
from unit.fake_node import FakeNode
from unit.planning import draft_of

ADDRESSES = """1: lo    inet 127.0.0.1/8
2: docker0    inet 172.17.0.1/16
3: ib0    inet 10.1.0.5/24
4: eno1    inet 10.0.0.5/24
"""


@pytest.fixture
def fake(tmp_path):
    def make(gpus=("V100",), os_release=("ubuntu", "22.04", "jammy"), **options):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        node = FakeNode(folder, gpus=gpus, driver="580.178.04", os_release=os_release, **options)
        node.command("/usr/sbin/ip", ADDRESSES)
        node.write("/proc/net/route", "Iface\tDestination\nib0\t0000010A\neno1\t00000000\n")
        return node

    return make


def plan(node, environment=None, components=("horovod",), glibc=None, **variables):
    variables["gpufleet_components"] = list(components)
    if environment:
        variables["gpufleet_environments"] = [{"name": "e", **environment}]
    read = node.node()
    read.os["glibc"] = glibc or read.os["glibc"]
    return make_plan(draft_of(read, ALL.read_settings(variables)))


def errors(draft):
    return [item["id"] for item in draft.findings if item["severity"] == "error"]


def names(draft):
    (environment,) = draft.plan["environments"]
    orders = [
        draft.plan["openmpi"]["build"],
        environment["wheel"],
        environment["build"],
        environment["horovod"]["build"],
    ]
    return {order["kind"]: order["name"] for order in orders}


def test_the_default_is_the_recipe_beside_the_nodes_own_cuda(fake):
    draft = plan(fake(cuda="12.9.1"), components=["cuda", "horovod"])
    (environment,) = draft.plan["environments"]
    assert errors(draft) == [] and draft.plan["cuda"]["version"] == "12.9.1"
    assert (environment["name"], environment["python"], environment["cuda"]["path"]) == (
        "tf1",
        "3.8",
        "/usr/local/cuda-11.3",
    )
    inputs = environment["wheel"]["inputs"]
    assert inputs["image"] == "nvcr.io/nvidia/cuda:11.3.1-devel-ubuntu20.04"
    assert "libcudnn8-dev=8.2.1.32-1+cuda11.3*" in inputs["system_packages"]
    assert [inputs["configure"][f"TF_{name}_VERSION"] for name in ("CUDA", "CUBLAS", "CUDNN")] == ["11.3", "11", "8"]
    variables = environment["horovod"]["build"]["inputs"]["variables"]
    assert (variables["HOROVOD_BUILD_CUDA_CC_LIST"], variables["CUDAHOSTCXX"]) == ("70", "/usr/bin/g++-10")
    assert draft.plan["openmpi"]["version"] == "4.1.6" and draft.plan["openmpi"]["interface"]["name"] == "eno1"
    json.dumps(draft.plan)


def test_tensorflow_2_9_gets_cuda_11_2_and_cudnn_8_1(fake):
    draft = plan(fake(), {"tensorflow": 2.9})
    (environment,) = draft.plan["environments"]
    assert errors(draft) == [] and environment["wheel"] is None
    assert environment["cuda"]["version"].startswith("11.2") and environment["cudnn"]["version"].startswith("8.1")
    assert "tensorflow==2.9.*" in environment["build"]["inputs"]["requirements"]


@pytest.mark.parametrize("version", catalog.Catalog().versions("tensorflow"))
def test_every_release_in_the_catalog_can_be_planned(fake, version):
    assert errors(plan(fake(), {"tensorflow": version}, ["tensorflow"])) == []


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({"tensorflow": "2.9", "cuda": "12"}, ["framework-incompatible"]),
        ({"tensorflow": "2.9", "cuda": "12.2"}, ["framework-incompatible"]),
        ({"tensorflow": "2.9", "cuda": "11.8"}, []),
        ({"tensorflow": "2.9", "cuda": "11"}, []),
        ({"tensorflow": "2.9", "cudnn": "9"}, ["framework-incompatible"]),
        ({"tensorflow": "2.9", "python": "3.11"}, ["framework-incompatible"]),
        ({"tensorflow": "2.9", "python": 3.10}, []),
        ({"tensorflow": 2.10}, ["setting-invalid"]),
        ({"tensorflow": "2.99"}, ["version-unknown"]),
        ({"tensorflow": "2.9; rm"}, ["version-unknown"]),
        ({"tensorflow": "2.15"}, []),
        ({"tensorflow": "2.16"}, ["framework-incompatible"]),
        ({"tensorflow": "2.16", "horovod": False}, []),
        ({"tensorflow": "2.9", "name": "../etc"}, ["setting-invalid"]),
        ({"tensorflow": "1.15"}, ["horovod-build-inputs"]),
    ],
)
def test_the_whole_chain_is_checked(fake, environment, expected):
    assert errors(plan(fake(), environment)) == expected


def test_a_misspelt_key_of_an_environment_is_refused():
    with pytest.raises(Problem) as raised:
        ALL.read_settings({"gpufleet_environments": [{"name": "e", "tensorflow": "2.9", "pyton": "3.9"}]})
    assert "pyton" in raised.value.finding["evidence"][0]


@pytest.mark.parametrize(
    ("gpu", "typed", "expected", "severities"),
    [
        ("V100", [], ["7.0"], []),
        ("H100", [], ["9.0"], []),
        ("H100", ["8.6"], ["8.6"], ["warning"]),
        ("L40S", [], ["8.6"], []),
        ("V100", [8.0, "7.0", " 7.0"], ["7.0", "8.0"], []),
        ("A100", "6.0,7.0", ["6.0", "7.0"], ["warning"]),
    ],
)
def test_capabilities_are_limited_to_nvcc_with_ptx_for_the_rest(fake, gpu, typed, expected, severities):
    draft = plan(fake([gpu]), tensorflow_wheel_compute_capabilities=typed)
    assert draft.plan["environments"][0]["wheel"]["capabilities"] == expected
    assert [item["severity"] for item in draft.findings if item["id"] == "framework-gpu-not-covered"] == severities


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        *(
            ({"tensorflow_wheel_compute_capabilities": [bad]}, "setting-invalid")
            for bad in ("70", "9.0", "7.1", "sm_70", 7)
        ),
        ({"tensorflow_wheel_compute_capabilities": ["8.0"]}, "framework-gpu-not-covered"),
        ({"tensorflow_wheel_configure": {"TF_CUDA_COMPUTE_CAPABILITIES": "70"}}, "setting-invalid"),
        ({"glibc": "2.12"}, "tensorflow-build-inputs"),
        ({"openmpi_interface": "eth9"}, "mpi-wrong-interface"),
        ({"openmpi_version": "3.1.3"}, "version-unknown"),
        ({"openmpi_configure_flags": ["--prefix=/usr"]}, "setting-invalid"),
        ({"horovod_gpu_operations": "MPI"}, "horovod-build-inputs"),
        ({"horovod_ssh_trust": True}, "setting-invalid"),
        ({"horovod_user": "alice\nHost *"}, "setting-invalid"),
    ],
)
def test_bad_input_is_refused(fake, variables, expected):
    assert errors(plan(fake(), **variables)) == [expected]


def test_an_old_glibc_is_fine_with_the_sites_own_image(fake):
    draft = plan(fake(), glibc="2.28", tensorflow_wheel_image="registry.example.org/cuda:el8")
    assert errors(draft) == [] and draft.plan["environments"][0]["wheel"]["glibc"] == "2.28"


# The glibc of each, and where Horovod's gcc comes from.
SYSTEMS = {
    "ubuntu2004": ("2.31", "default"),
    "ubuntu2204": ("2.35", "/usr/bin/gcc-10"),
    "ubuntu2404": ("2.39", "/usr/bin/gcc-10"),
    "ubuntu2604": ("2.43", "gxx_impl_linux-64=10"),
    "debian12": ("2.36", "gxx_impl_linux-64=10"),
    "debian13": ("2.41", "gxx_impl_linux-64=10"),
    "rhel7": ("2.17", "/opt/rh/devtoolset-10/root/usr/bin/gcc"),
    "rhel8": ("2.28", "default"),
    "rhel9": ("2.34", "gxx_impl_linux-64=10"),
    "rhel10": ("2.39", "gxx_impl_linux-64=10"),
}


@pytest.mark.parametrize("name", catalog.Catalog()["platforms"])
def test_the_manuals_first_example_plans_on_every_platform(tmp_path, name):
    example = yaml.safe_load(re.search(r"```yaml\n(.*?)```", (ROOT / "docs/training.md").read_text(), re.DOTALL)[1])
    platform, (glibc, compiler) = catalog.Catalog()["platforms"][name], SYSTEMS[name]
    gcc = f"{platform['default_gcc']}.2.0"
    system = {"os_release": (platform["ids"][0], platform["version"], "codename"), "gcc": gcc, "kernel_gcc": gcc}
    draft = plan(FakeNode(tmp_path, glibc=glibc, **system), components=example["gpufleet_components"], **example)
    assert errors(draft) == []
    (environment,) = draft.plan["environments"]
    inputs, wheel = environment["horovod"]["build"]["inputs"], environment["wheel"]["inputs"]
    assert compiler in [inputs["variables"].get("CC", "default"), *inputs.get("from_conda", ())]
    assert ("CC" in inputs["variables"] or "=" in compiler) == (compiler != "default")
    assert wheel["image"].endswith({"rhel7": "centos7", "rhel8": "ubi8"}.get(name, "ubuntu20.04"))
    assert ("'libcudnn8-8.2.1.32-1.cuda11.3*'" in wheel.get("setup", "")) == (name in ("rhel7", "rhel8"))
    assert ("--disable-oshmem" in draft.plan["openmpi"]["build"]["options"]["flags"]) == (platform["default_gcc"] >= 14)


def test_a_packaged_gcc_is_no_use_to_horovod_where_nvcc_cannot_read_the_glibc(fake):
    node, wanted = fake(os_release=("debian", "13", "trixie")), {"tensorflow": "2.15"}
    (environment,) = plan(node, wanted, glibc="2.41").plan["environments"]
    assert "sysroot_linux-64=2.17" in environment["horovod"]["build"]["inputs"]["from_conda"]
    (environment,) = plan(node, wanted, glibc="2.41", horovod_compiler="/opt/gcc/bin/gcc").plan["environments"]
    assert "lock" not in environment["horovod"]["build"]


@pytest.mark.parametrize(
    ("gpus", "wanted", "expected"),
    [
        (["A100"], {"tensorflow": "2.9"}, ("11.2.2", "8.1.1.33", 1)),
        (["H100"], {"tensorflow": "2.9"}, ("11.8.0", "8.9.7.29", 8)),
        (["A100", "H100"], {"tensorflow": "1.15.5+nv23.03"}, ("11.8.0", "8.9.7.29", 1)),
        (["H100"], {"tensorflow": "1.15.5+nv23.03", "cuda": "11.3", "cudnn": "8.2"}, ("11.3.1", "8.2.1.32", 8)),
        (["B200"], {"tensorflow": "2.19"}, ("12.8.1", "9.10.2.21", 8)),
    ],
)
def test_cuda_and_cudnn_follow_the_gpus_unless_they_are_named(fake, gpus, wanted, expected):
    (planned,) = plan(fake(gpus), wanted, ["tensorflow"]).plan["environments"]
    assert (planned["cuda"]["version"], planned["cudnn"]["version"], planned["patience"]) == expected


def test_cudnn_8_is_refused_on_blackwell(fake):
    assert errors(plan(fake(["B200"]), {"tensorflow": "2.17"}, ["tensorflow"])) == ["framework-gpu-not-covered"]


def test_the_wheel_is_built_in_a_tag_that_exists_and_with_the_toolkits_own_path(fake):
    (environment,) = plan(fake(), {"tensorflow": "1.15.5+nv23.03", "cuda": "11.4"}).plan["environments"]
    assert ":11.4.3-" in environment["wheel"]["inputs"]["image"]
    assert environment["wheel"]["options"]["configure"]["TF_CUDA_PATHS"].startswith("/usr/local/cuda-11.4,")


@pytest.mark.parametrize("path", ["/opt/gpufleet/envs/tf1/x", "/root/miniconda3/envs/tf1/x", "/usr/local/openmpi/x"])
def test_what_we_did_not_make_is_never_replaced(fake, path):
    assert errors(plan(fake(files={path: ""}))) == ["installation-not-ours"]
    assert errors(plan(fake(files={path.replace("/x", "-old/x"): ""}))) == []


@pytest.mark.parametrize(
    ("variables", "rebuilt"),
    [
        (
            {"tensorflow_wheel_min_disk_mib": 1, "gpufleet_proxy": "http://u:p@proxy:1", "openmpi_interface": "ib0"},
            set(),
        ),
        ({"openmpi_version": "4.1.8"}, {"openmpi", "horovod"}),
        ({"openmpi_cuda": "11.3"}, {"openmpi", "horovod"}),
        ({"tensorflow_wheel_bazel_flags": ["--config=cuda"]}, {"wheel", "environment", "horovod"}),
        ({"horovod_gpu_operations": "none"}, {"horovod"}),
    ],
)
def test_only_what_depends_on_a_change_is_built_again(fake, variables, rebuilt):
    node = fake()
    before, after = names(plan(node)), names(plan(node, **variables))
    assert {kind for kind in before if before[kind] != after[kind]} == rebuilt


def test_nodes_with_other_gpus_and_platforms_share_the_wheel_and_the_mpi_prefix(fake):
    one, other = plan(fake()), plan(fake(["A100"], ("ubuntu", "24.04", "noble")))
    assert names(one)["wheel"] == names(other)["wheel"] and names(one)["openmpi"] != names(other)["openmpi"]
    assert one.plan["openmpi"]["prefix"] == other.plan["openmpi"]["prefix"]


def test_a_whole_tree_is_kept_and_a_damaged_one_replaced(fake):
    node = fake()
    order = plan(node, components=["openmpi"]).plan["openmpi"]["build"]
    manifest = {"name": order["name"], "inputs": order["inputs"], "programs": ["bin/mpirun"]}
    node.write(f"{order['prefix']}/{layout.MANIFEST}", json.dumps(manifest))
    node.write(f"{order['prefix']}/bin/mpirun")
    node.link(layout.OPENMPI, order["prefix"])
    assert plan(node, components=["openmpi"]).plan["changes"] == []
    node.remove(f"{order['prefix']}/bin/mpirun")
    assert plan(node, components=["openmpi"]).plan["openmpi"]["build"]["missing"]


@given(
    st.lists(
        st.sampled_from(["3.5", "5.2", "6.0", "7.0", "7.5", "8.0", "8.6", "8.7", "8.9", "9.0", "10.0", "12.0"]),
        min_size=1,
    )
)
def test_the_targets_always_cover_the_fleet(capabilities):
    known = tensorflow_releases.compiler_targets(catalog.Catalog(), "11.3")
    targets = tensorflow_releases.targets_for(capabilities, known)
    assert set(targets) <= set(known)
    assert all(coverage(capability, targets, targets[-1:]) for capability in capabilities)


@pytest.mark.parametrize(
    "variables",
    [
        {"jupyter_gpus": [1]},
        {"jupyter_gpus": ["GPU-ffff"]},
        {"jupyter_port": 0},
        {"jupyter_address": "localhost"},
        *({"jupyter_notebooks": folder} for folder in ("notebooks", "/", "/etc/x", "/srv/../root", "/a:/b")),
        {"jupyter_ssh_keys": ["-----BEGIN OPENSSH PRIVATE KEY-----\nsecret"]},
    ],
)
def test_bad_jupyter_settings_are_refused(fake, variables):
    draft = plan(fake(), components=["jupyter"], **variables)
    assert errors(draft) == ["setting-invalid"] and "secret" not in json.dumps(draft.findings)


def test_jupyters_token_stays_out_of_the_plan_and_a_pasted_key_is_tidied(fake):
    keys = ["\ufeffssh-ed25519 AAAA me\r\n"]
    draft = plan(
        fake(), components=["jupyter"], jupyter_token="s3cret", jupyter_ssh_keys=keys, jupyter_address="0.0.0.0"
    )
    assert "s3cret" not in json.dumps(draft.plan) and draft.plan["jupyter"]["ssh_keys"] == ["ssh-ed25519 AAAA me"]
    assert "jupyter-exposed" in [item["id"] for item in draft.findings]
