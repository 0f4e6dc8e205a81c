"""A real kubeadm cluster on lab nodes, built by the product's own roles.

    cluster = kubernetes.ready(lab, {"a": {"gpus": ["V100"] * 2}, "b": {}})   # "a" is the control plane too
    cluster.start_job("training", node="b", gpus=1)
    cluster.kubectl("drain", "b", "--ignore-daemonsets", "--force")

A running cluster uses CPU even when idle, so keep it only while a test needs it.
"""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

from lab import containers, images, packages
from lab.host import LabError, run
from lab.kubernetes import release

DRIVER = "580.178.04"
COMPONENTS = ["kubernetes", "device_plugin"]
FIRST = ("gpu_nodes", "kubernetes_control_plane")
NO_PROBES = dict.fromkeys(("livenessProbe", "readinessProbe", "startupProbe"))
ALONE = {"extraArgs": [{"name": "leader-elect", "value": "false"}]}

# Only ordinary variables. Each makes up for something that the lab cannot have.
VARIABLES = {
    "kubernetes_version": release.VERSION,
    "kubernetes_image_repository": release.REGISTRY,
    "kubernetes_pod_network": "bridge",
    "k8s_device_plugin_image": release.PLUGIN_IMAGE,
    # With it the plugin is privileged, which no pod in the lab can be.
    "k8s_device_plugin_pass_device_specs": False,
    "kubernetes_kubeadm_configuration": {
        # kube-proxy needs a privileged pod, and CoreDNS is too old for kubeadm's settings. See services.py.
        "InitConfiguration": {"skipPhases": ["addon"]},
        "ClusterConfiguration": {
            "etcd": {"local": {"imageTag": release.ETCD}},
            # On a busy machine they would lose their leases and restart.
            "controllerManager": ALONE,
            "scheduler": ALONE,
        },
        # The machine's own disk may be nearly full, and an image that was collected cannot be pulled again.
        "KubeletConfiguration": {"imageGCHighThresholdPercent": 100, "evictionHard": {"nodefs.available": "100Mi"}},
    },
    # This etcd is older than the endpoints that kubeadm probes.
    "kubernetes_kubeadm_patches": {"etcd": {"spec": {"containers": [{"name": "etcd", **NO_PROBES}]}}},
}
# Debian's own file, and what a pod needs to start inside an unprivileged container.
CONTAINERD_CONFIG = """\
version = 2
[plugins."io.containerd.grpc.v1.cri"]
  restrict_oom_score_adj = true
  [plugins."io.containerd.grpc.v1.cri".cni]
    bin_dir = "/usr/lib/cni"
"""


def publish(lab):
    """Serve the repositories at the addresses that the product uses, and set the lab's variables."""
    containers.publish(lab)
    key, minor = packages.SigningKey("kubernetes"), release.VERSION.rpartition(".")[0]
    key_url = "https://pkgs.k8s.io/lab.key"
    lab.server.add(f"https://pkgs.k8s.io/core:/stable:/v{minor}/deb", release.repository(key))
    lab.server.add(key_url, key.armored)
    lab.catalog["kubernetes_repositories"] = {"debian": {"key_url": key_url, "fingerprint": key.fingerprint}}
    lab.vars.update(VARIABLES, gpufleet_components=COMPONENTS)


def nodes(lab, wanted):
    """Start nodes that have a driver, Debian's containerd and the images, but nothing of Kubernetes."""
    image = images.derive(
        "kubelet", base=containers.image("containerd"), packages=["containernetworking-plugins", "iptables"]
    )
    everywhere = [release.pause_image(), release.plugin_image(), containers.proof_archive()]
    archives, options = {}, {}
    for name, given in wanted.items():
        is_control_plane = "kubernetes_control_plane" in given.get("groups", ())
        archives[name] = everywhere + (release.control_plane_images() if is_control_plane else [])
        options[name] = {
            "driver": DRIVER if given.get("gpus", True) else None,
            "image": containers.newer(base=image) if given.get("containerd_2") else image,
            **{key: value for key, value in given.items() if key != "containerd_2"},
            "nested": True,
            "files": {"/etc/containerd/config.toml": CONTAINERD_CONFIG, **given.get("files", {})},
            "podman_args": [f"--volume={path}:/mnt/images/{path.name}:ro" for path in archives[name]],
        }
    started = lab.fleet(options)
    load = "systemctl start containerd && ls /mnt/images/* | xargs -n1 ctr --namespace k8s.io images import"
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda node: node.run(load), started.values()))
    return started


def ready(lab, wanted, vars=None):
    """A cluster whose nodes offer their GPUs. Unless `wanted` says otherwise, its first node is the control plane."""
    first = next(iter(wanted))
    publish(lab)
    started = nodes(lab, {**wanted, first: {"groups": FIRST, **wanted[first]}})
    built = lab.playbook("site.yml", vars)
    if built.rc:
        raise LabError(f"the cluster was not built\n{built}")
    return Cluster(started[first])


class Cluster:
    """A view of the cluster from this machine that does not go through the product."""

    def __init__(self, control_plane):
        self.kubeconfig = control_plane.lab.folder / f"{control_plane.name}.kubeconfig"
        # Only the nodes know each other's names.
        by_name, by_address = (f"https://{host}:" for host in (control_plane.name, control_plane.address))
        self.kubeconfig.write_text(control_plane.read("/etc/kubernetes/admin.conf").replace(by_name, by_address))

    def kubectl(self, *arguments, **options):
        cache = f"--cache-dir={self.kubeconfig.with_suffix('.cache')}"
        return run(
            release.programs() / "kubectl", f"--kubeconfig={self.kubeconfig}", cache, *arguments, **options
        ).stdout

    def get(self, *arguments):
        """An object, or a list of them."""
        found = json.loads(self.kubectl("get", *arguments, "--output=json"))
        return found.get("items", found)

    def apply(self, *objects):
        self.kubectl("apply", "--filename=-", input="\n---\n".join(json.dumps(item) for item in objects))

    def start_job(self, name, node, gpus=1, labels=None):
        """A pod that holds GPUs until it is deleted or evicted."""
        container = {
            "name": "job",
            "image": containers.PROOF_IMAGE,
            "command": ["sleep", "86400"],
            "resources": {"limits": {"nvidia.com/gpu": gpus}},
        }
        spec = {
            "containers": [container],
            "nodeSelector": {"kubernetes.io/hostname": node},
            "tolerations": [{"key": "nvidia.com/gpu", "operator": "Exists"}],
            "terminationGracePeriodSeconds": 0,
        }
        self.apply(
            {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "labels": labels or {}}, "spec": spec}
        )
        self.kubectl("wait", "--for=condition=Ready", "--timeout=300s", f"pod/{name}")

    def wait_until(self, condition, timeout=300):
        deadline = time.monotonic() + timeout
        while not (outcome := condition()):
            if time.monotonic() > deadline:
                raise LabError(f"the cluster did not get there:\n{self.kubectl('get', 'pods,nodes', '-A', '-owide')}")
            time.sleep(1)
        return outcome


def environment():
    """For lab.playbook(env=...) with gpufleet_kubeconfig: the controller needs kubectl."""
    return {"PATH": f"{os.environ['PATH']}:{release.programs()}"}
