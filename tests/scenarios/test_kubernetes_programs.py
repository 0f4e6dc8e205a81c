"""What we generate and what we read, against the real kubeadm and kubectl. No cluster runs."""

import json
import socket

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.kubernetes import kubectl
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.kubernetes import kubeadm_config
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.catalog import Catalog
from ansible_collections.gpufleet.stack.plugins.plugin_utils.kubernetes import client
from ansible_collections.gpufleet.stack.plugins.plugin_utils.kubernetes.action import usable_kubeconfig
from lab import kubernetes
from lab.host import run
from lab.kubernetes import release

SITES = {
    "defaults": {"kubernetes_node_address": "192.0.2.1"},
    "own registry": {
        "kubernetes_node_address": "192.0.2.1",
        "kubernetes_image_repository": "registry.example.org/k8s",
        "kubernetes_api_endpoint": "cluster.example.org:6443",
    },
}
KUBECONFIG = """\
apiVersion: v1
kind: Config
current-context: lab
clusters: [{{name: lab, cluster: {{server: "https://127.0.0.1:{port}"}}}}]
contexts: [{{name: lab, context: {{cluster: lab, user: lab}}}}]
users: [{{name: lab, user: {{token: hunter2}}}}]
"""


def kubeadm(folder, documents, *arguments):
    (folder / "config.yaml").write_text("\n---\n".join(map(json.dumps, documents)))
    return run(release.programs() / "kubeadm", "config", *arguments, "--config", folder / "config.yaml").stdout


@pytest.mark.parametrize("site", SITES)
def test_kubeadm_accepts_the_configuration_and_wants_the_images_that_the_plan_lists(tmp_path, site):
    wanted = ALL.read_settings(SITES[site])
    documents = kubeadm_config.init_documents(wanted, "gpu1", release.VERSION, runs_jobs=True)
    [join] = kubeadm_config.join_documents(wanted, "cp2", is_control_plane=True, runs_jobs=False)
    join["discovery"] = {"file": {"kubeConfigPath": str(tmp_path / "config.yaml")}}
    kubeadm(tmp_path, [*documents, join], "validate")
    entry = Catalog().entry("kubernetes", release.VERSION.rpartition(".")[0])
    listed = kubeadm_config.images(wanted, release.VERSION, entry, is_control_plane=True)
    assert sorted(listed) == sorted(kubeadm(tmp_path, documents, "images", "list").split())


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


def problem_with(path):
    def runner(arguments, stdin, timeout):
        return kubectl.call(usable_kubeconfig(str(path)), arguments, stdin, timeout)

    with pytest.raises(Problem) as raised:
        client.Kubectl(runner, "of the test").node("gpu1")
    assert "hunter2" not in str(raised.value.finding)
    return raised.value.finding


@pytest.mark.parametrize("typed", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["clean", "BOM, CRLF"])
def test_an_unreachable_api_server_is_one_message(tmp_path, monkeypatch, closed_port, typed):
    monkeypatch.setenv("PATH", kubernetes.environment()["PATH"])
    monkeypatch.setattr(client, "RETRY_PAUSES", (0,))
    (tmp_path / "config").write_bytes(typed(KUBECONFIG.format(port=closed_port)).encode())
    found = problem_with(tmp_path / "config")
    assert found["id"] == "kubernetes-api-unreachable"
    [evidence] = found["evidence"]
    assert f"127.0.0.1:{closed_port} was refused" in evidence


@pytest.mark.parametrize(
    ("content", "said"),
    [(None, "cannot be read"), ("", "names no cluster"), ("a: b\ntoken: hunter2: x\n", "not valid YAML at line 2")],
)
def test_a_kubeconfig_that_cannot_work_is_named(tmp_path, content, said):
    if content is not None:
        (tmp_path / "config").write_text(content)
    found = problem_with(tmp_path / "config")
    assert (found["id"], said in found["message"]) == ("kubernetes-access", True)
