"""Two control planes without GPUs, one worker, and the default pod network with a stand-in for flannel's manifest."""

from lab import containers, kubernetes
from lab.kubernetes import flannel

SUBNET = "10.200.0.0/16"


def test_one_run_builds_it_all(lab):
    lab.publish("flannel", "99", flannel.stand_in_manifest(), arch="any")
    lab.catalog["flannel"]["99"]["images"] = [containers.PROOF_IMAGE]
    plain = {"gpus": [], "groups": ["kubernetes_control_plane"]}
    variables = {"kubernetes_api_endpoint": "cp1", "kubernetes_pod_network": "flannel", "kubernetes_pod_subnet": SUBNET}
    cluster = kubernetes.ready(lab, {"cp1": plain, "cp2": plain, "gpu1": {}}, variables)

    nodes = {node["metadata"]["name"]: node for node in cluster.get("nodes")}
    taints = {name: [taint["key"] for taint in node["spec"].get("taints", ())] for name, node in nodes.items()}
    reserved = ["node-role.kubernetes.io/control-plane"]
    assert taints == {"cp1": reserved, "cp2": reserved, "gpu1": []}
    assert [name for name, node in nodes.items() if "nvidia.com/gpu" in node["status"]["allocatable"]] == ["gpu1"]
    [plugin] = cluster.get("pods", "--all-namespaces", "--selector=gpufleet.stack/device-plugin")
    assert plugin["status"]["podIP"].startswith("10.200.")
    second = lab.nodes["cp2"]
    assert second.output("stat --format=%a /etc/kubernetes/pki/ca.key") == "600"
    assert not lab.nodes["gpu1"].succeeds("test -e /etc/kubernetes/pki/ca.key")
    through_second = f"kubectl --kubeconfig /etc/kubernetes/admin.conf --server https://{second.address}:6443"
    assert second.wait_for(f"{through_second} get node gpu1 --output=name") == "node/gpu1"
