"""The decisions around kubectl that a lab cluster cannot be brought to show. Answers are scripted."""

import json

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.kubernetes import kubeadm
from ansible_collections.gpufleet.stack.plugins.module_utils.core.commands import Result
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.device_plugin import plugin, proof
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.device_plugin.bystander import Bystander
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.device_plugin.offer import GPU, offer
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.device_plugin.plugin_objects import daemon_set
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.kubernetes import cluster
from ansible_collections.gpufleet.stack.plugins.plugin_utils.kubernetes import client, pods
from hypothesis import given
from hypothesis import strategies as st
from unit.fake_node import node_of

OFFER = offer(node_of(gpus=["V100"] * 2, driver="580.196.07"), ALL.read_settings({}))
DAEMON_SET = daemon_set(OFFER, ALL.read_settings({}), False, handover="variable")
JOB = proof.vector_addition("python", 1, {})


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(client.time, "sleep", lambda seconds: None)


class Script:
    """Answers by the first key that the command line holds. A list is used up, but for its last item."""

    def __init__(self, answers, check_mode=False):
        self.answers, self.commands = answers, []
        self.kubectl = client.Kubectl(self, "on cp", check_mode)

    def __call__(self, arguments, stdin, timeout):
        self.commands.append(" ".join(arguments))
        queue = next((queue for key, queue in self.answers.items() if key in self.commands[-1]), [""])
        answer = queue.pop(0) if len(queue) > 1 else queue[0]
        if isinstance(answer, Result):
            return answer
        return Result(["kubectl"], 0, answer if isinstance(answer, str) else json.dumps(answer), "")

    def changes(self):
        return [line for line in self.commands if not line.startswith(("get", "logs"))]


def node(gpus="2", labels=None, taints=()):
    metadata = {"name": "gpu1", "labels": labels or {}}
    return {
        "kind": "Node",
        "metadata": metadata,
        "spec": {"taints": list(taints)},
        "status": {"allocatable": {GPU: gpus}},
    }


def pod(status, image="python", **container):
    spec = {"containers": [{"image": image, "resources": {"limits": {GPU: "1"}}, **container}]}
    metadata = {"name": "job", "namespace": "default", "uid": "1"}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": status}


def error(text):
    return Result(["kubectl"], 1, "", text)


def test_a_passing_outage_is_retried():
    script = Script({"get": [error("The connection to the server cp:6443 was refused - did you"), node()]})
    assert script.kubectl.node("gpu1") == node()


def test_a_kubelet_that_does_not_answer_is_not_an_unreachable_api_server():
    said = 'Error from server: Get "https://gpu1:10250/containerLogs": dial tcp: connect: connection refused'
    assert Script({"logs": [error(said)]}).kubectl.attempt("logs", "job").stderr == said


def test_check_mode_only_reads():
    script = Script({"node/": [node("0")]}, check_mode=True)
    plugin.deploy(script.kubectl, "gpu1", OFFER, DAEMON_SET, tainted=True)
    assert script.kubectl.result()["changed"] and script.changes() == []


def test_the_sites_own_taint_labels_and_runtime_class_stay_and_our_stale_labels_go():
    labels = {"rack": "7", "nvidia.com/gpu.deploy.other": "x", "nvidia.com/mig-1g.10gb.count": "7"}
    script = Script({"node/": [{"items": [node("0", labels=labels, taints=[{"key": GPU}]), {"kind": "RuntimeClass"}]}]})
    plugin.deploy(script.kubectl, "gpu1", OFFER, DAEMON_SET, tainted=False)
    applied, labelled = script.changes()
    assert applied.startswith("apply") and "RuntimeClass" not in script.kubectl.diffs[0]["prepared"]
    assert [word for word in labelled.split() if word.endswith("-")] == ["nvidia.com/mig-1g.10gb.count-"]


def test_an_unknown_plugin_is_known_by_what_it_offers():
    script = Script({"node/": [node("2")]})
    with pytest.raises(Problem, match="Another device plugin"):
        plugin.deploy(script.kubectl, "gpu1", OFFER, DAEMON_SET, tainted=False)
    assert script.changes() == []


def test_feature_discovery_and_network_plugins_are_no_rivals_and_an_operator_may_exempt_a_node():
    discovery = pod({}, "nvcr.io/nvidia/k8s-device-plugin:v0.20.0", command=["/usr/bin/gpu-feature-discovery"])
    others = {"items": [discovery, pod({}, "nvcr.io/nvidia/mellanox/sriov-network-device-plugin:v1")]}
    exempt = node("0", labels={"nvidia.com/gpu.deploy.operands": "false"})
    script = Script({"node/": [exempt], "get pods": [others], "clusterpolicies": ["clusterpolicy/x\n"]})
    plugin.deploy(script.kubectl, "gpu1", OFFER, DAEMON_SET, tainted=False)
    assert script.changes()


@pytest.mark.parametrize(
    ("gpus", "log", "kind"),
    [
        ("1", "Registered device plugin", "gpus-not-allocatable"),
        ("0", "Incompatible strategy detected auto", "device-plugin-wrong-runtime"),
    ],
)
def test_a_running_plugin_is_not_success(gpus, log, kind):
    running = pod({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]})
    running["spec"]["affinity"] = proof.pod_manifest(JOB, "gpu1", GPU, "default", 1)["spec"]["affinity"]
    script = Script({"node/": [node(gpus)], "get pods": [running], "logs": [log]})
    with pytest.raises(Problem) as raised:
        plugin.await_gpus(script.kubectl, "gpu1", OFFER, DAEMON_SET, 0)
    assert raised.value.finding["id"] == kind and log in raised.value.finding["evidence"]


def test_a_job_that_takes_the_last_gpu_meanwhile_makes_the_node_busy():
    waiting = pod({"phase": "Pending", "conditions": [{"type": "PodScheduled", "status": "False"}]})
    script = Script({"node/": [node("1")], "get pods": ["", pod({})], "get pod/": ["", waiting]})
    results = proof.prove(script.kubectl, JOB, "gpu1", [GPU], "default", 60)
    assert ([item["status"] for item in results["proofs"]], results["findings"]) == (["busy"], [])
    assert script.commands[-1].startswith("delete")


def test_the_pod_is_deleted_when_the_cluster_fails_midway():
    script = Script({"node/": [node()], "get pod/": ["", error("Error from server (InternalError)")]})
    with pytest.raises(Problem):
        proof.prove(script.kubectl, JOB, "gpu1", [GPU], "default", 60)
    assert script.commands[-1].startswith("delete")


@pytest.mark.parametrize(
    ("log", "status", "kinds"),
    [
        (proof.TENSORFLOW_PASSED + "/device:GPU:0", "passed", []),
        ("InvalidArgumentError: Cannot assign a device for operation MatMul", "failed", ["framework-on-cpu"]),
        (f'  print("{proof.TENSORFLOW_PASSED}" + x)\nNameError', "failed", ["pod-failed"]),
        ("", "failed", ["pod-failed"]),
    ],
)
def test_tensorflows_log(log, status, kinds):
    results = proof.tensorflow("image").judge(log)
    assert (results["proofs"][0]["status"], [item["id"] for item in results["findings"]]) == (status, kinds)


def test_a_processs_name_stays_text_in_the_pods_command():
    job = proof.vector_addition("python", 1, {"GPU-1": "held by $(HOME)"})
    assert "$$(HOME)" in proof.pod_manifest(job, "gpu1", GPU, "default", 1)["spec"]["containers"][0]["command"][-1]


def test_gpus_are_counted_as_the_scheduler_counts_them():
    def container(count, **more):
        return {"resources": {"limits": {GPU: str(count)}}, **more}

    spec = {"containers": [container(1), {}], "initContainers": [container(1, restartPolicy="Always"), container(1)]}
    assert pods.held({"spec": spec}, GPU) == 2
    assert pods.held({"spec": {"containers": [{}], "initContainers": [container(4)]}}, GPU) == 4
    assert plugin.allocatable(node("1k")) == {GPU: 1000}


VALUES = st.sampled_from([1, "text", [{"name": "a"}, {"name": "b"}], {"inner": {"list": [1, 2]}}, {}])


@given(st.dictionaries(st.text(max_size=3), VALUES), st.integers(1, 3))
def test_the_servers_defaults_are_no_drift_and_an_edit_is(wanted, value):
    assert client.contains({**wanted, "default": value}, {**wanted, "dropped": False})
    assert not client.contains({**wanted, "edited": value + 1}, {**wanted, "edited": value})


def test_kubeadms_error_comes_first_and_without_its_token():
    assert kubeadm.explanation('[certs] Done\nerror: token "abcdef.0123456789abcdef" is invalid\n\n') == [
        'error: token "***" is invalid'
    ]


def test_restarts_from_before_the_wait_are_no_crashes():
    def restarted(times):
        return pod({"phase": "Running", "containerStatuses": [{"restartCount": times}]})

    earlier = {}
    assert [plugin._crashing(restarted(times), earlier) for times in (5, 6, 7)] == [False, False, True]


def test_a_ready_node_whose_flannel_is_down_is_not_ready():
    ready = dict(node(), status={"conditions": [{"type": "Ready", "status": "True"}]})
    script = Script({"node/": [ready], "app=flannel": [pod({"phase": "Running"})]})
    with pytest.raises(Problem, match="pod network"):
        cluster.await_node(script.kubectl, "gpu1", None, True, 0)


@pytest.mark.parametrize(("ours", "statuses", "severity"), [(True, ["failed"], "error"), (False, [], "warning")])
def test_a_pod_that_sees_gpus_or_no_dns_is_reported(ours, statuses, severity):
    said = 'gpufleet-bystander {"gpus": 2, "dns": "Temporary failure in name resolution"}'
    script = Script({"get pod/": [pod({"phase": "Succeeded"})], "logs": [said]})
    results = Bystander(script.kubectl, "python", "gpu1", "default", 0).prove(True, ours)
    assert [item["status"] for item in results["proofs"]] == statuses
    kinds = {item["id"]: item["severity"] for item in results["findings"]}
    assert kinds == {"pod-sees-unallotted-gpus": None, "kubernetes-pod-network": severity}
    assert script.commands[-1].startswith("delete")
