"""One real kubeadm cluster from bare nodes on. Each test starts from where the one before it left the cluster."""

import re

import pytest
import yaml
from lab import containers, examples, kubernetes
from lab.host import REPO
from lab.kubernetes import release, services

GPU = "nvidia.com/gpu"
STARTS = "systemctl show --property=InvocationID kubelet containerd; ctr --namespace k8s.io tasks list | sort"
PLUGIN_ONLY = examples.of_role("k8s_device_plugin")


@pytest.fixture(scope="module")
def nodes(lab):
    kubernetes.publish(lab)
    return kubernetes.nodes(
        lab,
        {"gpu1": {"gpus": ["V100"] * 2, "groups": kubernetes.FIRST}, "gpu2": {"gpus": ["T4"], "containerd_2": True}},
    )


@pytest.fixture(scope="module")
def cluster(nodes):
    return kubernetes.Cluster(nodes["gpu1"])


def pod_proofs(run, name):
    return [proof for proof in run.node(name)["proofs"] if proof["name"] == "pod"]


def changes(run):
    return {name: counts["changed"] for name, counts in run.recap.items()}


def test_check_mode_on_bare_nodes_changes_nothing(lab, nodes):
    before = [node.snapshot() for node in nodes.values()]
    run = lab.playbook("site.yml", args=["--check", "--diff"])
    assert run.rc == 0, run
    assert "build the cluster" in run.node("gpu1")["plan"]["changes"]
    assert "join the cluster" in run.node("gpu2")["plan"]["changes"]
    assert [node.snapshot() for node in nodes.values()] == before


def test_a_control_plane_that_fails_gives_its_worker_one_finding(lab, nodes):
    impatient = {"skipPhases": ["addon"], "timeouts": {"controlPlaneComponentHealthCheck": "10ms"}}
    configuration = dict(lab.vars["kubernetes_kubeadm_configuration"], InitConfiguration=impatient)
    run = lab.playbook("site.yml", {"kubernetes_kubeadm_configuration": configuration})
    assert list(run.findings("gpu1", "error")) == ["kubeadm-failed"], run
    assert "wait-control-plane" in "".join(run.findings("gpu1")["kubeadm-failed"]["evidence"])
    assert list(run.findings("gpu2", "error")) == ["kubernetes-api-unreachable"], run
    assert "gpu1 failed in this run" in run.findings("gpu2")["kubernetes-api-unreachable"]["message"]
    assert not nodes["gpu2"].succeeds("command -v kubeadm")


def test_the_next_run_finishes_that_cluster_and_one_node_alone_computes(lab, nodes):
    authority = nodes["gpu1"].read("/etc/kubernetes/pki/ca.crt")
    alone = lab.playbook(examples.of_role("kubernetes"), limit="gpu1")
    assert alone.rc == 0, alone
    run = lab.playbook("site.yml", limit="gpu1")
    assert run.rc == 0, run
    assert [proof["status"] for proof in pod_proofs(run, "gpu1")] == ["passed"]
    assert nodes["gpu1"].read("/etc/kubernetes/pki/ca.crt") == authority


def test_a_new_worker_joins_at_the_clusters_version_and_no_token_is_logged(lab, nodes, cluster):
    # Left to itself the worker would take the catalog's newest patch of that release, which the cluster does not run.
    lab.catalog["kubernetes"] = {"1.34": {"patch": "1.34.2"}}
    run = lab.playbook("site.yml", {"kubernetes_version": "1.34"}, ["-vvv"], limit="gpu2")
    assert run.rc == 0, run
    assert [proof["status"] for proof in pod_proofs(run, "gpu2")] == ["passed"]
    journals = [node.output("journalctl") for node in nodes.values()]
    reports = [path.read_text() for path in lab.report_dir.rglob("*.json")]
    for text in [run.output, *journals, *reports]:
        assert not re.findall(r"\b[a-z0-9]{6}\.[a-z0-9]{16}\b|token-secret", text)
    secrets = cluster.get("secrets", "--namespace=kube-system")
    assert not [secret for secret in secrets if "usage-bootstrap-signing" not in secret["data"]]
    for node in nodes.values():
        assert {"kubeadm", "kubectl", "kubelet"} <= set(node.output("apt-mark showhold").split())
        assert node.output("kubelet --version") == f"Kubernetes v{release.VERSION}"
        assert node.output("systemctl is-enabled kubelet") == "enabled"


def test_the_cluster_offers_and_labels_the_gpus_and_its_scheduler_placed_the_proofs(cluster):
    first, second = cluster.get("nodes")
    assert [node["status"]["allocatable"][GPU] for node in (first, second)] == ["2", "1"]
    assert second["metadata"]["labels"][f"{GPU}.product"] == "Tesla-T4"
    assert first["metadata"]["labels"][f"{GPU}.memory"] == "32768"
    assert first["metadata"]["labels"]["nvidia.com/cuda.driver-version.full"] == kubernetes.DRIVER
    placed = cluster.get("events", "--field-selector=reason=Scheduled")
    assert {(event["reportingComponent"], event["message"].split()[-1]) for event in placed} == {
        ("default-scheduler", "gpu1"),
        ("default-scheduler", "gpu2"),
    }
    assert cluster.get("pods") == []


def test_without_routes_the_pod_network_is_a_warning_and_with_them_traffic_and_dns_are_proved(lab, nodes, cluster):
    run = lab.playbook("playbooks/verify.yml", {"k8s_device_plugin_timeout": 60}, limit="gpu2")
    assert "reach a pod on gpu1" in run.findings("gpu2", "warning")["kubernetes-pod-network"]["message"], run
    services.route(cluster, nodes)
    services.start(cluster, nodes, dns_on="gpu1")
    run = lab.playbook("playbooks/verify.yml")
    for name in nodes:
        passed = {proof["name"] for proof in run.node(name)["proofs"] if proof["status"] == "passed"}
        assert {"pod", "pod-without-gpu", "pod-network", "pod-dns"} <= passed, run
        assert not [kind for kind in run.findings(name) if "pod" in kind], run


@pytest.mark.parametrize(("node", "release", "default"), [("gpu1", "1.6.", "nvidia"), ("gpu2", "2.", "runc")])
def test_a_manifest_with_only_a_limit_computes_and_one_without_sees_no_gpu(nodes, cluster, node, release, default):
    assert f"://{release}" in cluster.get("node", node)["status"]["nodeInfo"]["containerRuntimeVersion"]
    assert ('default_runtime_name = "nvidia"' in nodes[node].read("/etc/containerd/config.toml")) == (
        default == "nvidia"
    )
    other = next(name for name in nodes if name != node)
    program = (REPO / "plugins/module_utils/gpu/probe.py").read_text()
    container = {"name": "job", "image": containers.PROOF_IMAGE, "command": ["python3", "-c", program, "{}"]}
    asking = dict(container, resources={"limits": {GPU: 1}})
    greedy = dict(container, env=[{"name": "NVIDIA_VISIBLE_DEVICES", "value": "all"}])
    specs = {
        "plain": {"containers": [asking]},
        "placed": {"containers": [asking], "nodeName": node},
        "classed": {"containers": [asking], "runtimeClassName": "nvidia"},
        "greedy": {"containers": [greedy]},
    }
    cluster.kubectl("cordon", other)
    computed = {}
    for name, spec in specs.items():
        cluster.apply({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec})
        said = cluster.wait_until(lambda name=name: cluster.kubectl("logs", name, check=False))
        computed[name] = said.count('"status": "passed"')
        cluster.kubectl("delete", "pod", name, "--grace-period=1")
    cluster.kubectl("uncordon", other)
    assert computed == {"plain": 1, "placed": 1, "classed": 1, "greedy": 0}


def test_a_second_run_changes_and_restarts_nothing_and_a_full_node_is_busy(lab, nodes, cluster):
    cluster.start_job("training", "gpu2")
    before = [(node.snapshot(), node.output(STARTS)) for node in nodes.values()]
    requests = len(lab.server.requests)
    run = lab.playbook("site.yml")
    assert (run.rc, changes(run)) == (0, {"gpu1": 0, "gpu2": 0}), run
    assert [(node.snapshot(), node.output(STARTS)) for node in nodes.values()] == before
    assert len(lab.server.requests) == requests
    [busy] = pod_proofs(run, "gpu2")
    assert (busy["status"], "default/training" in busy["detail"]) == ("busy", True)
    cluster.kubectl("delete", "pod", "training")


def test_a_pod_that_stays_pending_or_cannot_pull_is_explained_and_deleted(lab, nodes, cluster):
    nodes["gpu1"].vars = {"k8s_device_plugin_proof_gpus": 3}
    nodes["gpu2"].vars = {"k8s_device_plugin_tensorflow_image": "localhost:1/tensorflow:absent"}
    run = lab.playbook("playbooks/verify.yml", {"gpufleet_mirror": ""})
    nodes["gpu1"].vars = nodes["gpu2"].vars = {}
    assert list(run.findings("gpu1", "error")) == ["pod-pending"], run
    assert f"Insufficient {GPU}" in "".join(run.findings("gpu1")["pod-pending"]["evidence"])
    assert list(run.findings("gpu2", "error")) == ["pod-image-unavailable"], run
    assert "connection refused" in "".join(run.findings("gpu2")["pod-image-unavailable"]["evidence"])
    assert cluster.get("pods") == []
    assert lab.playbook("playbooks/doctor.yml").rc != 0
    run = lab.playbook("playbooks/verify.yml")
    assert run.rc == 0, run


def test_with_a_kubeconfig_one_group_gets_time_slicing_and_a_taint(lab, nodes, cluster):
    nodes["gpu2"].vars = {"k8s_device_plugin_replicas": 4, "k8s_device_plugin_taint": True}
    before = nodes["gpu1"].output(STARTS)
    run = lab.playbook(PLUGIN_ONLY, {"gpufleet_kubeconfig": str(cluster.kubeconfig)}, env=kubernetes.environment())
    assert run.rc == 0, run
    first, second = cluster.get("nodes")
    assert [node["status"]["allocatable"][GPU] for node in (first, second)] == ["2", "4"]
    assert [taint["key"] for node in (first, second) for taint in node["spec"].get("taints", ())] == [GPU]
    assert nodes["gpu1"].output(STARTS) == before


def test_the_manifests_of_the_scheduling_page_run_where_it_says(cluster):
    blocks = re.findall(r"```yaml\n(.*?)```", (REPO / "docs/scheduling.md").read_text(), re.DOTALL)
    # On the node with time slicing, the first would be content with two slices of one GPU.
    cluster.kubectl("cordon", "gpu2")
    cluster.apply(*map(yaml.safe_load, blocks))
    cluster.kubectl("wait", "--for=condition=PodScheduled", "--timeout=300s", "pod/by-count")
    cluster.kubectl("uncordon", "gpu2")
    cluster.wait_until(lambda: [pod["status"]["phase"] for pod in cluster.get("pods")] == ["Succeeded"] * 5)
    seen = [(pod["spec"]["nodeName"], cluster.kubectl("logs", pod["metadata"]["name"])) for pod in cluster.get("pods")]
    assert seen == [("gpu1", "2\n"), ("gpu1", "1\n"), ("gpu1", "1\n"), ("gpu2", "1\n"), ("gpu2", "1\n")]
    cluster.kubectl("delete", "jobs,pods", "--all")


def test_uninstall_takes_the_plugin_off_one_node(lab, cluster):
    tasks = [
        {"ansible.builtin.include_role": {"name": "gpufleet.stack.preflight"}},
        {"ansible.builtin.include_role": {"name": "gpufleet.stack.k8s_device_plugin", "tasks_from": "uninstall"}},
    ]
    run = lab.playbook([{"hosts": "gpu2", "gather_facts": False, "tasks": tasks}])
    assert run.rc == 0, run
    node = cluster.get("node", "gpu2")
    assert not [key for key in node["metadata"]["labels"] if key.startswith(("nvidia.com/", "gpufleet"))]
    assert "taints" not in node["spec"]
    assert [item["status"]["numberReady"] for item in cluster.get("daemonsets", "--all-namespaces")] == [1]


def test_a_plugin_under_plain_runc_is_diagnosed_and_not_fought(lab, nodes, cluster):
    container = {"name": "nvidia-device-plugin-ctr", "image": release.PLUGIN_IMAGE}
    theirs = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "nvidia-device-plugin-daemonset-x7k2p"}}
    cluster.apply(dict(theirs, spec={"nodeName": "gpu2", "containers": [container]}))
    nodes["gpu2"].wait_for("grep -q Incompatible /var/log/pods/default_nvidia-*/*/*.log")
    run = lab.playbook("playbooks/doctor.yml")
    assert list(run.findings("gpu2", "error")) == ["device-plugin-wrong-runtime"], run
    assert not run.findings("gpu1", "error")
    run = lab.playbook(PLUGIN_ONLY, limit="gpu2")
    assert "[device-plugin-conflict]" in run.output and changes(run) == {"gpu2": 0}, run
    cluster.kubectl("delete", "pods", "--all")


def test_a_gpu_operator_is_not_fought(lab, cluster):
    names = {"kind": "ClusterPolicy", "plural": "clusterpolicies"}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
    definition = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    spec = {"group": "nvidia.com", "scope": "Cluster", "names": names, "versions": [version]}
    cluster.apply(dict(definition, metadata={"name": "clusterpolicies.nvidia.com"}, spec=spec))
    cluster.kubectl("wait", "--for=condition=Established", "crd/clusterpolicies.nvidia.com")
    cluster.apply({"apiVersion": "nvidia.com/v1", "kind": "ClusterPolicy", "metadata": {"name": "cluster-policy"}})
    run = lab.playbook(PLUGIN_ONLY, limit="gpu2")
    assert "The GPU Operator manages this cluster." in run.output and changes(run) == {"gpu2": 0}, run


def test_an_unreachable_control_plane_is_one_finding_and_the_worker_stays_reachable(lab, nodes):
    nodes["gpu1"].remove()
    lab.unreachable("gpu1", groups=kubernetes.FIRST)
    run = lab.playbook("site.yml", args=["--tags", "kubernetes"])
    assert [run.node(name)["status"] for name in nodes] == ["unreachable", "failed"], run
    assert list(run.findings("gpu2", "error")) == ["kubernetes-api-unreachable"]


def test_a_worker_that_has_left_its_cluster_can_be_cleared(lab, nodes):
    node, wanted = nodes["gpu2"], {"gpufleet_allow_uninstall": True, "uninstall_components": "kubernetes,device_plugin"}
    run = lab.playbook("playbooks/uninstall.yml", wanted, limit="gpu2")
    assert list(run.findings("gpu2", "error")) == ["scheduler-member"], run
    node.run("kubeadm reset --force")
    run = lab.playbook("playbooks/uninstall.yml", wanted, limit="gpu2")
    assert run.rc == 0, run
    assert node.output("find /etc /usr/bin -name 'kubelet*' -o -name kubeadm -o -name '*gpufleet-kubernetes*'") == ""
