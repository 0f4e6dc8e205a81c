"""How ordinary pods come to get their GPUs, and where that is left as it is."""

import base64
import json

import pytest
import tomlkit
from ansible_collections.gpufleet.stack.plugins.module_utils.components.containers import (
    containerd_files,
    mount_requests,
)
from ansible_collections.gpufleet.stack.plugins.module_utils.components.jupyter.service import docker_devices
from ansible_collections.gpufleet.stack.plugins.module_utils.components.kubernetes.facts import ALLOCATIONS
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.containers.containerd_merge import merge
from unit.containers.engines import EngineNode, runtime
from unit.fake_node import FakeHost
from unit.planning import errors

CLUSTER = {"gpufleet_components": ["kubernetes", "device_plugin"], "kubernetes_version": "1.34"}
UID = "0b1c-22"
GOOD = "version = 2\n" + runtime("runc") + runtime("nvidia")


def arranged(node, **variables):
    draft = node.plan(**CLUSTER | variables)
    assert errors(draft) == {}
    plan = draft.plan["containers"]
    want = plan["wants"]["containerd"]
    return want.get("cdi", False), want.get("default_runtime"), plan["toolkit"]["mount_requests"]


def member(node, version="1.6.20", ours=True, toolkit="1.20.0"):
    node.toolkit(toolkit).containerd(GOOD, {"runc": True, "nvidia": True}, version).member()
    if ours:
        node.write("/var/lib/gpufleet/ledger.json", '{"format": 1, "components": {"kubernetes": {}}}')
    return node


def with_gpu_pod(node, answer=b"NVIDIA_VISIBLE_DEVICES", running=True):
    entry = {"PodUID": UID, "ResourceName": "nvidia.com/gpu", "AllocResp": base64.b64encode(answer).decode()}
    node.write(ALLOCATIONS, json.dumps({"Data": {"PodDeviceEntries": [entry]}}))
    if running:
        node.write("/sys/fs/cgroup/kubepods.slice/kubepods-besteffort.slice/kubepods-besteffort-pod0b1c_22.slice/x")
    return node


BY_CDI, BY_MOUNTS, AS_IT_IS = (True, None, False), (False, "nvidia", True), (False, None, False)


@pytest.mark.parametrize(
    ("system", "variables", "expected"),
    [
        (("debian", "12", "bookworm"), {}, BY_MOUNTS),
        (("debian", "12", "bookworm"), {"container_engine_source": "docker"}, BY_CDI),
        (("debian", "12", "bookworm"), {"gpufleet_components": ["kubernetes"]}, AS_IT_IS),
        (("ubuntu", "24.04", "noble"), {}, BY_CDI),
    ],
)
def test_a_bare_node(tmp_path, system, variables, expected):
    assert arranged(EngineNode(tmp_path, os_release=system), **variables) == expected


@pytest.mark.parametrize(("version", "expected"), [("1.7.15", BY_MOUNTS), ("1.7.16", BY_CDI)])
def test_our_member_goes_by_its_containerd(node, version, expected):
    assert arranged(member(node, version)) == expected


def test_a_member_that_someone_else_set_up_is_left(node):
    assert arranged(member(node, "1.7.24", ours=False)) == AS_IT_IS


def test_what_depends_on_the_variable_keeps_it(tmp_path):
    nodes = [member(EngineNode(tmp_path / name)) for name in "abc"]
    assert arranged(nodes[0].docker()) == AS_IT_IS
    assert arranged(with_gpu_pod(nodes[1])) == AS_IT_IS
    assert arranged(with_gpu_pod(nodes[2], running=False)) == BY_MOUNTS


@pytest.mark.parametrize(("answer", "refused"), [(b"GPU-1", ["engine-restart-needed"]), (b"/dev/nvidia0", [])])
def test_no_reload_while_a_pod_has_its_gpus_from_the_hook_alone(node, answer, refused):
    with_gpu_pod(member(node, toolkit="1.17.8"), answer)
    assert list(errors(node.plan(**CLUSTER, nvidia_container_toolkit_version="1.20.0"))) == refused


@pytest.mark.parametrize("key", ["", "#{0} = true\n", "{0} = true\r\n", "  {0}=false # ours\n"])
def test_the_runtimes_settings_keep_the_rest(key):
    before = "".join(map(key.format, mount_requests.SETTINGS)) + '[nvidia-container-runtime]\nmode = "auto"\n'
    after = mount_requests.switched_on(before)
    assert list(tomlkit.parse(after).unwrap().values()) == [True, False, {"mode": "auto"}]
    assert not mount_requests.are_on(before) and mount_requests.switched_on(after) == after


@pytest.mark.parametrize(("release", "keys"), [("1.6.20", 'bin_dir = "/x"'), ("2.1.9", 'bin_dirs = ["/x"]')])
def test_containerd_gets_only_keys_that_its_release_wants(release, keys):
    (text,) = merge([containerd_files.parsed("/c.toml", "")], {"cdi": True, "cni_bin_dir": "/x"}, release).values()
    assert keys in text and "enable_cdi" not in text


def test_the_package_runc_stops_containerd_io(tmp_path):
    node = EngineNode(tmp_path, os_release=("rocky", "8.10", "")).podman()
    node.packages["runc"] = "1.1.12-1"
    assert list(errors(node.plan(**CLUSTER))) == ["engine-unusable"]


def test_jupyter_under_docker_names_its_devices_in_a_way_that_systemd_knows(tmp_path):
    old = EngineNode(tmp_path / "old", gpus=["V100"] * 2).toolkit().docker()
    new = EngineNode(tmp_path / "new").toolkit().spec().docker(version="28.5.2", info={"CDISpecDirs": ["/etc/cdi"]})
    nodes = ["--device=/dev/nvidiactl", "--device=/dev/nvidia-uvm", "--device=/dev/nvidia1"]
    assert docker_devices(FakeHost(old), ["1"]) == ["--gpus", '"device=1"', *nodes]
    assert docker_devices(FakeHost(new), []) == ["--device", "nvidia.com/gpu=all"]
