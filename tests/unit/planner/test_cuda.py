"""Which toolkits and libraries a node gets."""

import json

import pytest
from unit.fake_node import node_of
from unit.planning import accepted, planned, refused

OLD = {"nvidia_driver_version": "440.64.00"}


@pytest.fixture(scope="module")
def old_node():
    return node_of(kernel="4.19.12")


@pytest.mark.parametrize(("typed", "version"), [(9.2, "9.2.88"), (10.2, "10.2.89"), ("auto", "10.2.89")])
def test_driver_440_takes_cuda_up_to_10_2(old_node, typed, version):
    assert accepted(old_node, cuda_version=typed, **OLD)["cuda"]["version"] == version


def test_a_toolkit_too_new_for_the_driver_names_the_driver_it_needs(old_node):
    assert "needs driver 465.19.01" in refused(old_node, "driver-too-old-for-cuda", cuda_version=11.3, **OLD)


def test_minor_version_compatibility_is_accepted_with_a_warning():
    draft = planned(node_of(driver="535.183.01"), cuda_version="12.4")
    assert draft.plan["cuda"]["version"] == "12.4.1"
    assert ("driver-too-old-for-cuda", "warning") in [(item["id"], item["severity"]) for item in draft.findings]


@pytest.mark.parametrize(
    ("gpu", "typed", "kind", "said"),
    [
        ("V100", "13.0", "cuda-unsupported-gpu", "compute capability 7.0"),
        ("H100", 11.3, "cuda-unsupported-gpu", "compute capability 9.0"),
        ("V100", 12.10, "setting-invalid", "12.1 or 12.10"),
        ("V100", "12.10", "version-unknown", "12.10"),
        ("V100", "12.7", "version-unknown", "12.7"),
        ("V100", "12.9.2", "checksum-missing", "12.9.2"),
    ],
)
def test_what_cannot_work_is_refused(gpu, typed, kind, said):
    assert said in refused(node_of(gpus=[gpu]), kind, cuda_version=typed)


def test_an_old_glibc_limits_the_toolkit():
    node = node_of()
    node.os["glibc"] = "2.17"
    assert accepted(node)["cuda"]["version"] == "12.6.3"
    refused(node, "glibc-too-old", cuda_version="12.9")


def test_the_sites_default_moves_only_by_cuda_version():
    unfit = node_of(driver="580.95.05", cuda="13.0.2")
    assert "the node's default" in refused(unfit, "cuda-unsupported-gpu")
    plan = accepted(unfit, cuda_version="12.9")
    assert (plan["cuda"]["path"], plan["cuda"]["managed"]) == ("/usr/local/cuda-12.9", True)
    through_ptx = accepted(node_of(gpus=["H100"], driver="580.95.05", cuda="11.3.1"))
    assert (through_ptx["cuda"]["path"], through_ptx["changes"]) == ("/usr/local/cuda-11.3", [])
    unknown = node_of(driver="580.95.05", files={"/usr/local/cuda/lib64/libsite.so": ""})
    assert "no toolkit we know" in refused(unknown, "cuda-folder-taken")


def test_our_own_default_that_cannot_target_the_gpu_gets_a_fitting_one_beside_it():
    ours = {"cuda": {"trees": ["/usr/local/cuda-13.0"], "files": {"/usr/local/cuda": None}}}
    ledger = {"/var/lib/gpufleet/ledger.json": json.dumps({"format": 1, "components": ours})}
    assert accepted(node_of(driver="580.95.05", cuda="13.0.2", files=ledger))["cuda"]["path"] == "/usr/local/cuda-12.9"


def test_another_tools_toolkit_is_kept_and_never_overwritten():
    node = node_of(driver="580.95.05", cuda="11.3.0")
    assert not accepted(node, cuda_version=11.3)["toolkits"][0]["install"]
    refused(node, "cuda-folder-taken", cuda_version="11.3.1")


def test_toolkits_sit_side_by_side():
    plan = accepted(node_of(), cuda_extra_versions="11.3, 11.8")
    assert [toolkit["version"] for toolkit in plan["toolkits"]] == ["12.9.1", "11.3.1", "11.8.0"]


@pytest.mark.parametrize(("gpu", "cuda", "cudnn"), [("V100", "12.9", "9.10.2.21"), ("T4", "12.9", "9.25.0.15")])
def test_cudnn_fits_the_gpu(gpu, cuda, cudnn):
    assert (
        accepted(node_of(gpus=[gpu]), cuda_version=cuda, cuda_cudnn_version="auto")["cuda"]["cudnn"]["version"] == cudnn
    )


def test_a_library_that_does_not_fit_is_refused():
    assert "V100" in refused(node_of(), "cuda-unsupported-gpu", cuda_cudnn_version="9.25")
    assert "CUDA 12.9.1" in refused(node_of(), "version-unknown", cuda_cudnn_version="8.2")


TRIXIE = {"os_release": ("debian", "13", "trixie"), "gcc": "14.2.0", "kernel_gcc": "14.2.0", "glibc": "2.41"}
NOBLE = {"os_release": ("ubuntu", "24.04", "noble"), "gcc": "13.2.0", "kernel_gcc": "13.2.0", "glibc": "2.39"}
RESOLUTE = {"os_release": ("ubuntu", "26.04", "resolute"), "gcc": "15.2.0", "kernel_gcc": "15.2.0", "glibc": "2.43"}


def test_a_toolkit_that_glibc_allows_comes_first_and_any_other_is_named():
    plan = accepted(node_of(gpus=["H100"], driver="580.178.04", **RESOLUTE))
    assert plan["cuda"]["version"].startswith("13.4") and "libxml2-16" in plan["toolkits"][0]["packages"]
    draft = planned(node_of(gpus=["V100"], **TRIXIE))
    (warning,) = [item for item in draft.findings if item["severity"] == "warning"]
    assert warning["id"] == "cuda-glibc-too-new" and "glibc 2.41" in warning["message"]
    assert (draft.plan["cuda"]["version"], draft.plan["proved_toolkits"]) == ("12.9.1", [])


def test_nvcc_gets_the_newest_packaged_compiler_that_it_accepts():
    plan = accepted(node_of(gpus=["H100"], **NOBLE), nvidia_driver_version="535")
    (compiler,) = plan["host_compilers"]
    assert (compiler["packages"], compiler["gcc"]) == (["g++-12"], "/usr/bin/gcc-12")
    assert plan["proved_toolkits"] == [{"path": "/usr/local/cuda-12.2", "targets": ["9.0"]}]


def test_without_such_a_compiler_there_is_a_warning_and_no_proof():
    draft = planned(node_of(), cuda_version="11.3")
    assert [item["id"] for item in draft.findings if item["severity"] == "warning"] == ["cuda-compiler-too-new"]
    assert draft.plan["proved_toolkits"] == []


def test_another_tools_toolkit_is_not_asked_to_compile():
    plan = accepted(node_of(driver="580.178.04", cuda="12.2.2", **NOBLE))
    assert plan["host_compilers"] == plan["proved_toolkits"] == []
