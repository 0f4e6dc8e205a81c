"""Other people's environments: what is read of them, and what doctor and upgrade then say."""

import os
import threading
from dataclasses import replace

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.environments import installed, python_paths
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.module_utils.system.host import Host
from ansible_collections.gpufleet.stack.plugins.modules import python_paths as module
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.environments import usability
from lab.training import variant_wheel
from unit.fake_node import FakeNode
from unit.planning import planned

NEW, OLD = "580.178.04", "570.211.01"
HOME, SITE = "/home/ann/.conda/envs/work", "lib/python3.12/site-packages"
CU130 = variant_wheel.files("2.14.1+cu130", "13.0", "sm_75 sm_80 sm_86 sm_90 sm_100 sm_120")
CU126 = variant_wheel.files("2.14.1+cu126", "12.6", "sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90")
CPU = variant_wheel.files("2.14.1+cpu", None, "")


def packages(*folders, **versions):
    records = {f"{name}-{version}.dist-info/RECORD": "" for name, version in versions.items()}
    return {f"{folder}/__init__.py": "" for folder in folders} | records


def jax(cuda=None, plugin="0.11.2"):
    plain = packages("jax", "jaxlib", jax="0.11.2", jaxlib="0.11.2")
    return plain | packages(f"jax_plugins/xla_cuda{cuda}", **{f"jax_cuda{cuda}_plugin": plugin}) if cuda else plain


TF_WITH_CUDA = packages("tensorflow", tensorflow="2.18.0") | {"nvidia/cuda_runtime/lib/libcudart.so.12": ""}


def fill(node, files, prefix=HOME):
    for name, text in {"pip/__init__.py": "", **files}.items():
        node.write(f"{prefix}/{SITE}/{name}", text)


def read(node, patterns=("/home/*/.conda/envs/*",), seconds=30):
    host = Host(str(node.folder.resolve()))
    return python_paths.collect(host, patterns, seconds), host.unchecked


def said(tmp_path, files, gpu, driver, purpose="doctor", **variables):
    fake = FakeNode(tmp_path, gpus=[gpu], driver=driver)
    fill(fake, files)
    (found, unchecked), node = read(fake), fake.node()
    assert len(found) == 1 and unchecked == {}
    node = replace(node, system={**node.system, "python_paths": found})
    draft = planned(node, purpose, gpufleet_components=["driver"], **variables)
    return {item["id"]: item for item in draft.findings if HOME in item["message"]}


PIP = f"{HOME}/bin/python -m pip"
TO_CU126 = f"Run: {PIP} install --force-reinstall 'torch==2.14.*' --index-url https://download.pytorch.org/whl/cu126"


@pytest.mark.parametrize(
    ("files", "gpu", "driver", "kind", "fix"),
    [
        (CU130, "V100", NEW, "framework-gpu-not-covered", TO_CU126),
        (CU130, "H100", OLD, "framework-driver-too-old", TO_CU126),
        (CU126, "B200", NEW, "framework-gpu-not-covered", f"Run: {PIP} install --force-reinstall 'torch==2.14.*'"),
        (
            CU126,
            "B200",
            OLD,
            "framework-gpu-not-covered",
            "'torch==2.11.*' --index-url https://download.pytorch.org/whl/cu128",
        ),
        (CPU, "V100", NEW, "framework-cpu-build", TO_CU126),
        (jax(), "H100", NEW, "framework-cpu-build", "--force-reinstall 'jax[cuda13]==0.11.*'"),
        (jax(12, "0.10.2"), "H100", OLD, "framework-cpu-build", "--force-reinstall 'jax[cuda12]==0.11.*'"),
        (jax(13), "V100", NEW, "framework-gpu-not-covered", "'jax[cuda12]==0.11.*' 'nvidia-cudnn-cu12<=9.10.2.21'"),
        (
            jax(13),
            "H100",
            OLD,
            "framework-driver-too-old",
            f"uninstall jax-cuda13-plugin jax-cuda13-pjrt && {PIP} install --force-reinstall 'jax[cuda12]==0.11.*'",
        ),
        (TF_WITH_CUDA, "V100", "470.256.02", "framework-driver-too-old", "one does."),
        (packages("tensorflow", tensorflow_cpu="2.18.0"), "V100", NEW, "framework-cpu-build", "one does."),
    ],
)
def test_a_build_that_cannot_use_the_gpus_is_a_warning_with_its_cure(tmp_path, files, gpu, driver, kind, fix):
    found = said(tmp_path, files, gpu, driver)
    assert list(found) == [kind] and found[kind]["severity"] == "warning" and found[kind]["fix"].endswith(fix)


@pytest.mark.parametrize(
    ("files", "gpu", "driver"),
    [
        (CU130, "L40S", NEW),
        (CU126, "V100", "535.261.03"),
        (variant_wheel.files("2.5.0a0+git1", "12.4", "sm_80 compute_80"), "H100", NEW),
        (jax(12), "V100", OLD),
        (jax(13), "B200", NEW),
        (TF_WITH_CUDA, "H100", OLD),
    ],
)
def test_one_that_can_is_not_mentioned(tmp_path, files, gpu, driver):
    assert said(tmp_path, files, gpu, driver) == {}


def test_upgrade_says_what_a_driver_mends_and_breaks(tmp_path):
    assert "driver-change-mends" in said(tmp_path / "a", CU130, "H100", OLD, "upgrade", nvidia_driver_version=NEW)
    broken = said(tmp_path / "b", CU130, "H100", NEW, "upgrade", nvidia_driver_version=OLD)
    assert list(broken) == ["driver-change-breaks"] and broken["driver-change-breaks"]["fix"].endswith(TO_CU126)
    assert said(tmp_path / "c", CU126, "H100", NEW, "upgrade", nvidia_driver_version=OLD) == {}
    still = said(tmp_path / "d", CU130, "V100", OLD, "upgrade", nvidia_driver_version=NEW)
    assert list(still) == ["framework-gpu-not-covered"]


def without(files, part):
    return {name: text for name, text in files.items() if part not in name}


@pytest.mark.parametrize(
    "files",
    [
        without(CU130, "dist-info"),
        without(CU130, "RECORD"),
        without(CU130, "torch/"),
        without(CU130, "version.py"),
        without(CU130, "libtorch_cuda"),
        CU130 | {"torch/version.py": ""},
        CU130 | packages(torch="2.13.0"),
        {"~orch/version.py": ""},
        without(jax(), "jaxlib"),
        without(jax(12), "jax_plugins"),
    ],
)
def test_a_half_installed_environment_is_named_as_not_checked(tmp_path, files):
    node = FakeNode(tmp_path)
    fill(node, files)
    fill(node, CU130, "/home/bob/.conda/envs/good")
    found, unchecked = read(node)
    assert [item["name"] for item in found] == ["good"] and list(unchecked) == [f"the Python packages in {HOME}"]


def test_a_pipe_in_place_of_a_file_is_not_opened(tmp_path):
    node = FakeNode(tmp_path)
    fill(node, without(CU130, "version.py"))
    os.mkfifo(node.path(f"{HOME}/{SITE}/torch/version.py"))
    assert list(read(node, seconds=3)[1].values()) == ["version.py is not a plain file"]


def test_a_closed_home_and_a_mistyped_path_are_named_and_what_is_no_environment_is_not(tmp_path, monkeypatch):
    node, listed = FakeNode(tmp_path), os.listdir
    node.write("/home/bob/.conda/envs/notes.txt")
    node.write("/home/eve/.conda/envs/data/table.csv")
    node.write("/home/zoe/.profile")
    fill(node, CU130)

    def as_under_root_squash(path):
        if "/ann/" in str(path):
            raise PermissionError(13, "Permission denied", path)
        return listed(path)

    monkeypatch.setattr(os, "listdir", as_under_root_squash)
    found, unchecked = read(node, ["/home/*/.conda/envs/*", "/hoem/*", "/home/zoe"])
    assert found == [] and sorted(what.split()[-1] for what in unchecked) == [
        "/hoem",
        "/home/ann/.conda/envs",
        "/home/zoe",
    ]


def test_a_file_system_that_never_answers_holds_up_nothing_else(tmp_path, monkeypatch):
    node, listed, released = FakeNode(tmp_path), os.listdir, threading.Event()
    for number in range(20):
        fill(node, CU130, f"/nfs/env{number}")
    fill(node, CU130)
    monkeypatch.setattr(os, "listdir", lambda path: ("/nfs/env" in str(path) and released.wait(60), listed(path))[1])
    try:
        found, unchecked = read(node, ["/nfs/*", "/home/*/.conda/envs/*"], seconds=1)
    finally:
        released.set()
    assert [item["path"] for item in found] == [HOME]
    assert unchecked["the Python packages in /nfs/*"].endswith("and 10 more did not answer within 1 s")


def test_past_the_limit_the_rest_is_named(tmp_path, monkeypatch):
    node = FakeNode(tmp_path)
    monkeypatch.setattr(python_paths, "MAX_ENVIRONMENTS", 2)
    for name in ("a", "b[1]", "c d"):
        fill(node, CU130, f"/envs/{name}")
    found, unchecked = read(node, ["/envs/*"])
    assert len(found) == 2 and list(unchecked.values()) == ["only 2 of its environments were read"]


def test_the_list_of_gpus_is_found_across_blocks_and_condas_second_name_for_python_is_skipped(tmp_path, monkeypatch):
    node = FakeNode(tmp_path)
    fill(node, CU130)
    os.symlink("python3.12", node.path(f"{HOME}/lib/python3.1"))
    monkeypatch.setattr(installed, "BLOCK_BYTES", 7)
    (build,) = installed.builds(str(node.path(HOME)))
    assert build["targets"] == ["sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120"]


def test_what_a_user_has_put_into_an_environment_cannot_stop_the_run(tmp_path):
    files = TF_WITH_CUDA | {"horovod/metadata.json": '{"tensorflow": 5}', "horovod/tensorflow/mpi_lib.so": ""}
    assert list(said(tmp_path / "node", files, "H100", NEW)) == ["horovod-not-loadable"]
    fill(FakeNode(tmp_path / "odd"), CU130, os.fsdecode(b"/envs/caf\xe9"))
    result = module.read({"patterns": [f"{tmp_path}/odd/envs/*"], "timeout": 30})
    assert [item["name"] for item in result["environments"]] == ["caf?"]


def test_paths_as_people_type_them():
    assert usability.patterns({"gpufleet_python_paths": [" /a//b/ ", "/a/b", ""]}) == ["/a/b"]
    for wrong in (["~/.venv"], ["/home/**/envs"], [f"/{number}" for number in range(33)]):
        with pytest.raises(Problem, match="gpufleet_python_paths"):
            usability.patterns({"gpufleet_python_paths": wrong})
