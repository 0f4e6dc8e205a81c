"""How a node gets into a cluster, and when it is refused."""

import base64

import pytest
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.catalog import Catalog
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.planning import make_plan
from unit.fake_node import FakeNode, node_of
from unit.planning import draft_of, errors

CGROUP_V2 = {"/sys/fs/cgroup/cgroup.controllers": "", "/proc/sys/kernel/hostname": "GPU1\n"}
CERTIFICATE = "/var/lib/kubelet/pki/kubelet-client-current.pem"
MEMBER = {**CGROUP_V2, "/etc/kubernetes/kubelet.conf": f"client-certificate: {CERTIFICATE}"}
FIRST = {**MEMBER, "/etc/kubernetes/admin.conf": "", "/etc/kubernetes/pki/ca.crt": ""}
OURS = {"/var/lib/gpufleet/ledger.json": '{"format": 1, "components": {"kubernetes": {}}}'}
INSTALLED = dict.fromkeys(("kubeadm", "kubectl", "kubelet"), "1.34.3-1.1")
WORKER = {"gpu_nodes": ["node1"], "kubernetes_control_plane": ["cp"]}
ALONE = {"all": ["node1"]}


def gpu_node(files=CGROUP_V2, **options):
    return node_of(driver="580.196.07", files=files, **options)


def planned(node, inventory=ALONE, **variables):
    wanted = ALL.read_settings({"gpufleet_components": ["kubernetes", "device_plugin"], **variables})
    return make_plan(draft_of(node, wanted, inventory=inventory))


def section(node, inventory=ALONE, **variables):
    draft = planned(node, inventory, **variables)
    assert errors(draft) == {}
    return draft.plan["kubernetes"]


def test_one_host_alone_builds_a_cluster_that_runs_jobs():
    draft = planned(gpu_node())
    plan = draft.plan["kubernetes"]
    assert (plan["step"], plan["node_name"], plan["version"]) == ("init", "gpu1", "1.35.8")
    assert plan["documents"][0]["nodeRegistration"]["taints"] == []
    assert plan["packages"] == ["kubeadm=1.35.8", "kubectl=1.35.8", "kubelet=1.35.8"]
    assert plan["network"]["manifest"] in draft.plan["artifacts"]
    assert draft.plan["containers"]["wants"]["containerd"]["sandbox_image"] in draft.plan["images"]


def test_a_control_plane_without_gpus_keeps_its_taint_and_gets_no_plugin():
    node = node_of(name="cp", groups=["kubernetes_control_plane"], gpus=[], files=CGROUP_V2)
    draft = planned(node, WORKER)
    assert errors(draft) == {} and draft.plan["device_plugin"] is None
    assert "taints" not in draft.plan["kubernetes"]["documents"][0]["nodeRegistration"]


def test_a_worker_needs_no_image_of_the_control_plane():
    draft = planned(gpu_node(), WORKER)
    assert (draft.plan["kubernetes"]["step"], draft.plan["kubernetes"]["network"]["manifest"]) == ("join", None)
    assert not [image for image in draft.plan["images"] if "etcd" in image or "apiserver" in image]


@pytest.mark.parametrize(("variables", "loaded"), [({}, False), ({"gpufleet_proxy": "http://127.0.0.1:1"}, True)])
def test_images_are_loaded_only_where_the_kubelet_cannot_pull(variables, loaded):
    plan = planned(gpu_node(), **variables).plan
    assert (bool(plan["kubernetes"]["preload"]), bool(plan["device_plugin"]["preload"])) == (loaded, loaded)


@pytest.mark.parametrize("name", Catalog()["platforms"])
def test_every_platform_has_a_repository(name):
    platform = Catalog()["platforms"][name]
    node = gpu_node(os_release=(platform["ids"][0], platform["version"], "codename"))
    repository = section(node, kubernetes_version="1.34")["repository"]
    kind = "deb" if platform["family"] == "debian" else "rpm"
    assert repository["url"] == f"https://pkgs.k8s.io/core:/stable:/v1.34/{kind}/"
    assert repository["key_url"].startswith(f"https://pkgs.k8s.io/core:/stable:/v1.36/{kind}/")


@pytest.mark.parametrize(
    ("typed", "meant"), [(1.34, "1.34.3"), ("v1.34", "1.34.3"), ("1.34.9\r", "1.34.9"), ("", "1.35.8")]
)
def test_a_version_as_people_type_it(typed, meant):
    assert section(gpu_node(), kubernetes_version=typed)["version"] == meant


def test_with_a_kubeconfig_nothing_of_kubernetes_is_installed():
    draft = planned(gpu_node(MEMBER), {"all": ["node1", "node2"]}, gpufleet_kubeconfig="config")
    assert errors(draft) == {} and draft.plan["kubernetes"] is None and draft.plan["device_plugin"]
    assert not [package for package in draft.plan["packages"] if package.startswith("kube")]


def test_someone_elses_member_is_left_as_it_is():
    plan = section(gpu_node(MEMBER, packages=INSTALLED), WORKER)
    assert (plan["version"], plan["step"], plan["managed"], plan["packages"]) == ("1.34.3", None, False, [])
    assert plan["network"]["kind"] is None


def test_a_member_of_ours_is_held_again_and_keeps_its_network():
    files = {**MEMBER, **OURS, "/etc/cni/net.d/10-calico.conflist": "{}"}
    plan = section(gpu_node(files, packages=dict(INSTALLED, kubeadm="1.35.8-1.1")), WORKER)
    assert (plan["step"], plan["packages"], plan["network"]["kind"]) == (None, list(INSTALLED), None)


def test_podmans_network_is_not_a_pod_network():
    draft = planned(gpu_node({**CGROUP_V2, "/etc/cni/net.d/87-podman-bridge.conflist": "{}"}))
    assert draft.plan["kubernetes"]["network"]["kind"] == "flannel"
    assert "kubernetes-engine-network" in [item["id"] for item in draft.findings]


@pytest.mark.parametrize(("ledger", "step"), [(OURS, "init"), ({}, None)])
def test_only_our_own_unfinished_init_is_continued(ledger, step):
    files = {**FIRST, **ledger, "/etc/kubernetes/kubelet.conf": "client-certificate-data: AAAA"}
    plan = section(gpu_node(files, packages=INSTALLED))
    assert (plan["step"], plan.get("resume", False)) == (step, bool(step))


@pytest.mark.parametrize(
    ("files", "inventory", "variables", "kind", "said"),
    [
        ({}, {"all": ["node1", "node2"]}, {}, "kubernetes-no-control-plane", "several hosts"),
        ({}, {"kubernetes_control_plane": ["node1", "cp"]}, {}, "setting-invalid", "kubernetes_api_endpoint"),
        ({}, ALONE, {"kubernetes_version": "1.20"}, "version-unknown", "1.20"),
        ({}, ALONE, {"kubernetes_version": "latest"}, "version-unknown", "latest"),
        ({}, ALONE, {"kubernetes_version": "1.35.8; reboot"}, "version-unknown", "reboot"),
        ({}, ALONE, {"kubernetes_pod_subnet": "10.244.0.1/16"}, "setting-invalid", "kubernetes_pod_subnet"),
        ({}, ALONE, {"kubernetes_pod_subnet": "10.96.0.0/16"}, "setting-invalid", "overlaps"),
        ({}, ALONE, {"kubernetes_pod_subnet": "10.244.0.0/25"}, "setting-invalid", "/24"),
        ({}, ALONE, {"kubernetes_node_address": "10.244.3.4"}, "setting-invalid", "lies in"),
        ({}, ALONE, {"kubernetes_api_endpoint": "https://cp:6443"}, "setting-invalid", "not a URL"),
        ({}, ALONE, {"kubernetes_kubeadm_patches": {"apiserver": {}}}, "setting-invalid", "kube-apiserver"),
        ({}, ALONE, {"kubernetes_kubeadm_configuration": {"InitConfiguration": 1}}, "setting-invalid", "mapping"),
        ({}, ALONE, {"kubernetes_node_name": "gpu_1"}, "kubernetes-node-name", "gpu_1"),
        ({"/proc/sys/kernel/hostname": "localhost.localdomain"}, ALONE, {}, "kubernetes-node-name", "localhost"),
        ({}, ALONE, {"k8s_device_plugin_replicas": 0}, "setting-invalid", "at least 1"),
        ({}, ALONE, {"k8s_device_plugin_namespace": "--all"}, "setting-invalid", "namespace"),
        ({}, ALONE, {"gpufleet_kubeconfig": "config"}, "kubernetes-node-name", "not a member"),
        ({"/var/lib/etcd/member/wal": ""}, ALONE, {}, "kubernetes-other-cluster", "earlier cluster"),
        ({"/var/lib/rancher/k3s/agent/kubelet.kubeconfig": ""}, ALONE, {}, "kubernetes-other-cluster", "did not build"),
        ({"/var/lib/k0s/kubelet.conf": ""}, ALONE, {}, "kubernetes-other-cluster", "did not build"),
        (MEMBER, ALONE, {}, "kubernetes-other-cluster", "worker"),
        (
            {**MEMBER, "/var/log/pods/gpu-operator_nvidia-operator-validator-abcde_1/x": ""},
            WORKER,
            {},
            "device-plugin-conflict",
            "GPU Operator",
        ),
    ],
)
def test_what_cannot_work_is_refused_before_any_change(files, inventory, variables, kind, said):
    found = errors(planned(gpu_node({**CGROUP_V2, **files}), inventory, **variables))
    assert list(found) == [kind] and said in found[kind], found


def test_site_does_not_upgrade_a_member():
    node = gpu_node(MEMBER, packages=INSTALLED)
    assert list(errors(planned(node, WORKER, kubernetes_version="1.35"))) == ["kubernetes-version"]
    assert section(node, WORKER, kubernetes_version="1.34")["step"] is None


def test_cgroup_v1_gets_only_a_release_that_runs_on_it():
    node = gpu_node({"/proc/sys/kernel/hostname": "gpu1"})
    assert list(errors(planned(node))) == ["kubernetes-cgroup-v1"]
    assert section(node, kubernetes_version="1.34")["step"] == "init"


@pytest.mark.parametrize(("setting", "warned"), [("ENABLED=yes\r\n", True), ("ENABLED=no\n", False)])
def test_a_firewall_is_a_warning(setting, warned):
    draft = planned(gpu_node({**CGROUP_V2, "/etc/ufw/ufw.conf": setting}))
    assert errors(draft) == {} and ("kubernetes-firewall" in [item["id"] for item in draft.findings]) == warned


@pytest.mark.parametrize(
    ("body", "name"),
    [(base64.b64encode(b"\x0c\x15system:node:ip-10-0-10Y0\x13").decode(), "ip-10-0-1"), ("cut", "gpu1"), ("", "gpu1")],
)
def test_a_members_name_comes_from_its_certificate(tmp_path, body, name):
    pem = f"-----BEGIN CERTIFICATE-----\n{body}\n-----END CERTIFICATE-----\n"
    node = FakeNode(tmp_path, driver="580.196.07", files={**MEMBER, CERTIFICATE: pem}).node()
    assert section(node, WORKER)["node_name"] == name


@pytest.mark.parametrize(("state", "expected"), [("0A", ["kubernetes-pod-network"]), ("01", [])])
def test_flannel_is_refused_where_something_listens_on_its_port(state, expected):
    node = gpu_node({**CGROUP_V2, "/proc/net/tcp": f"   0: 00000000:1F91 00000000:0000 {state} 00000000:00000000\n"})
    assert list(errors(planned(node))) == expected


def test_el_10_gets_br_netfilter_for_the_kernel_that_runs():
    kernel = "6.12.0-55.9.1.el10_0.x86_64"
    node = gpu_node(os_release=("rocky", "10.0", ""), kernel=kernel)
    assert section(node)["kernel_packages"] == [f"kernel-modules-extra-{kernel}"]


def test_our_member_keeps_its_repository_so_that_the_key_is_renewed():
    source = '{"files": {"/etc/apt/sources.list.d/gpufleet-kubernetes.sources": null}}'
    ledger = {path: text.replace("{}", source) for path, text in OURS.items()}
    assert "/v1.34/" in section(gpu_node({**FIRST, **ledger}, packages=INSTALLED))["repository"]["url"]
