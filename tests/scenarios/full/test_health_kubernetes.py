"""gpufleet-health cordons and returns nodes of a real cluster, with the kubelet's credential."""

import pytest
from lab import kubernetes
from lab.watching import TIMER, check, check_at_once, uncontained_error, xid

ON = {"gpufleet_components": ["kubernetes", "device_plugin", "health"], "health_action": "drain"}
AS_THE_NODE = "kubectl --kubeconfig=/etc/kubernetes/kubelet.conf"


@pytest.fixture(scope="module")
def cluster(lab):
    return kubernetes.ready(lab, {name: {} for name in "abc"}, ON)


def cordoned(cluster):
    return [node["metadata"]["name"] for node in cluster.get("nodes") if node["spec"].get("unschedulable")]


def tally(cluster):
    return list(cluster.get("configmap/gpufleet-health", "--namespace=kube-system").get("data", ()))


def test_xid_95_cordons_under_the_job_and_the_node_returns_by_itself(lab, cluster):
    node = lab.nodes["b"]
    cluster.start_job("training", node="b")
    xid(node, 31)
    assert check(node)["status"] == "fit" and cordoned(cluster) == []

    uncontained_error(node)
    cluster.wait_until(lambda: cordoned(cluster) == ["b"])
    assert "Xid 95" in cluster.get("node/b")["metadata"]["annotations"]["gpufleet.stack/health"]
    again = lab.playbook("site.yml", ON, limit="a")
    assert again.rc == 0 and again.recap["a"]["changed"] == 0 and tally(cluster) == ["b"], again
    (status,) = cluster.get("pod/training")["status"]["containerStatuses"]
    assert status["ready"] and status["restartCount"] == 0

    cluster.kubectl("delete", "pod/training")
    assert check(node)["status"] == "unfit"
    node.run("nvidia-smi --gpu-reset")
    cluster.wait_until(lambda: cordoned(cluster) == [] and tally(cluster) == [])


def test_the_same_fault_everywhere_cordons_no_more_than_the_limit(lab, cluster):
    nodes = list(lab.nodes.values())
    for node in nodes:
        node.run(f"systemctl stop {TIMER}")
        uncontained_error(node)
    for _round in range(2):
        assert sorted(item["schedulers"]["kubernetes"] for item in check_at_once(nodes, "kubectl")) == [
            "drained",
            "limit",
            "limit",
        ]
    assert len(cordoned(cluster)) == 1
    for node in nodes:
        node.run("nvidia-smi --gpu-reset")
        assert check(node)["status"] == "fit"
    assert cordoned(cluster) == tally(cluster) == []


def test_another_admins_cordon_stays(lab, cluster):
    before, after = lab.nodes["a"], lab.nodes["c"]
    cluster.kubectl("cordon", "a")
    for node, outcome in ((before, "theirs"), (after, "drained")):
        uncontained_error(node)
        assert check(node)["schedulers"] == {"kubernetes": outcome}
    cluster.kubectl("uncordon", "c")
    cluster.kubectl("cordon", "c")
    for node in (before, after):
        node.run("nvidia-smi --gpu-reset")
        assert check(node)["status"] == "fit"
    assert cordoned(cluster) == ["a", "c"] and tally(cluster) == []
    cluster.kubectl("uncordon", "a", "c")


@pytest.mark.parametrize(
    "command",
    [
        "cordon a",
        "-n kube-system delete configmap gpufleet-health",
        "-n kube-system get configmap extension-apiserver-authentication",
    ],
)
def test_the_nodes_credential_reaches_no_further(lab, cluster, command):
    refused = lab.nodes["c"].run(f"{AS_THE_NODE} {command}", check=False)
    assert refused.returncode and "forbidden" in refused.stderr.lower()


def test_a_node_that_cannot_count_only_records(lab, cluster):
    node = lab.nodes["c"]
    node.run("gpufleet-health --release")
    cluster.kubectl("delete", "rolebinding/gpufleet-health", "--namespace=kube-system")
    node.wait_for(f"! {AS_THE_NODE} -n kube-system get configmap gpufleet-health")
    uncontained_error(node)
    assert check(node)["schedulers"] == {"kubernetes": "unchecked"} and cordoned(cluster) == []
