"""The playbook sources, against the lab's server: each kind of source, right and wrong."""

import re

import pytest
from lab import containers, examples, nvidia, packages
from lab.training import variant_wheel

QUIET = {"ANSIBLE_STDOUT_CALLBACK": "quiet"}
INDEX = "https://download.pytorch.org/whl/cu126/torch"


@pytest.fixture(scope="module")
def node(lab):
    containers.publish(lab)
    lab.server.add(
        f"{INDEX}/torch-2.14.1+cu126-py3-none-any.whl", variant_wheel.wheel(lab.folder, "2.14.1+cu126", "12.6", "")
    )
    (lab.folder / "micromamba").write_text("a stand-in\n")
    lab.publish("micromamba", "2.3.3", lab.folder / "micromamba")
    lab.vars["gpufleet_components"] = ["driver", "cuda", "containers", "pytorch"]
    lab.vars["gpufleet_mirror"] = lab.vars["gpufleet_mirror"].replace("//", "//site:hunter2@")
    return lab.node("a", **containers.node_options("docker"))


def marked(run, mark):
    return re.findall(rf"^{mark} +(\S+)", run.output, re.MULTILINE)


def test_right_sources_pass_and_nothing_changes_or_is_kept(lab, node):
    before, cache = node.snapshot(), {"XDG_CACHE_HOME": str(lab.folder / "cache")}
    run = lab.playbook("playbooks/sources.yml", env=QUIET | cache)
    assert run.rc == 0 and run.output.endswith("6 of 6 sources are right. Nodes planned: 1.\n"), run
    for part in ("NVIDIA-Linux", "cuda_12.9", "micromamba", "libnvidia-container", "python:3.12", "cu126"):
        assert [subject for subject in marked(run, "ok") if part in subject], run
    assert node.snapshot() == before and not lab.report_dir.exists() and not (lab.folder / "cache").exists()
    assert lab.playbook(examples.needing("plans", "a")).rc == 0


def test_each_wrong_one_is_named_and_so_is_a_node_without_a_plan(lab, node):
    lab.unreachable("away")
    lab.server.fault("corrupt", nvidia.driver("580.196.11").name)
    for part in ("cuda_12.9", "manifests/3.12-slim"):
        lab.server.fault("missing", part)
    other = packages.SigningKey("other")
    lab.server.add(f"{containers.REPOSITORY}/gpgkey", other.armored)
    asked = {"gpufleet_environments": [{"name": "t", "pytorch": "2.13"}]}

    run = lab.playbook("playbooks/sources.yml", asked, env=QUIET)
    assert run.rc != 0 and len(marked(run, "FAILED ")) == 5 and "hunter2" not in run.output, run
    kinds = re.findall(r"^\[([\w-]+)\]", run.output, re.MULTILINE)
    assert sorted(kinds) == ["checksum-mismatch", *["download-failed"] * 3, "key-mismatch", "node-not-examined"], run

    # The key is now the pinned one, but another has signed the repository.
    lab.catalog["container_platforms"]["debian"]["toolkit_repository"]["fingerprint"] = other.fingerprint
    assert "[repository-untrusted]" in lab.playbook("playbooks/sources.yml", limit="a", env=QUIET).output
