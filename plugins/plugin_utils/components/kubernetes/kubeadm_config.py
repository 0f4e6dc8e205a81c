# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""kubeadm's configuration, patches and images, from the settings."""

from collections.abc import Mapping
from typing import Any

from ....module_utils.components.kubernetes.kubeadm import PATCHES, Document
from ....module_utils.core.merge import merged
from ...core.settings import Settings

KUBEADM_API = "kubeadm.k8s.io/v1beta4"
API_VERSIONS = {
    "InitConfiguration": KUBEADM_API,
    "JoinConfiguration": KUBEADM_API,
    "ClusterConfiguration": KUBEADM_API,
    "KubeletConfiguration": "kubelet.config.k8s.io/v1beta1",
    "KubeProxyConfiguration": "kubeproxy.config.k8s.io/v1alpha1",
}
CONTROL_PLANE_IMAGES = ("kube-apiserver", "kube-controller-manager", "kube-scheduler")
PATCH_TARGETS = ("etcd", *CONTROL_PLANE_IMAGES, "kubeletconfiguration", "corednsdeployment")
UPSTREAM_REGISTRY = "registry.k8s.io"
CRI_SOCKET = "unix:///run/containerd/containerd.sock"
# Turning swap off can kill running jobs. The host keeps it, and pods get none.
KUBELET = {"cgroupDriver": "systemd", "failSwapOn": False, "memorySwap": {"swapBehavior": "NoSwap"}}


def init_documents(settings: Settings, name: str, version: str, runs_jobs: bool) -> list[Document]:
    init = _node(settings, name, runs_jobs)
    # kubeadm always makes a token. Each node that joins gets one of its own, so this one may lapse at once.
    init["bootstrapTokens"] = [{"ttl": "1m0s"}]
    init.update(_api_endpoint(settings))
    cluster = {
        "kubernetesVersion": f"v{version}",
        "imageRepository": settings["kubernetes_image_repository"],
        "networking": {
            "podSubnet": settings["kubernetes_pod_subnet"],
            "serviceSubnet": settings["kubernetes_service_subnet"],
        },
    }
    if settings["kubernetes_api_endpoint"]:
        cluster["controlPlaneEndpoint"] = settings["kubernetes_api_endpoint"]
    bodies = {
        "InitConfiguration": init,
        "ClusterConfiguration": cluster,
        "KubeletConfiguration": KUBELET,
        "KubeProxyConfiguration": {},
    }
    return [_document(kind, body, settings) for kind, body in bodies.items()]


def join_documents(settings: Settings, name: str, is_control_plane: bool, runs_jobs: bool) -> list[Document]:
    join = _node(settings, name, runs_jobs)
    if is_control_plane:
        join["controlPlane"] = _api_endpoint(settings)
    return [_document("JoinConfiguration", join, settings)]


def patches(settings: Settings) -> dict[str, Any]:
    """A joining kubelet takes its settings from the cluster, which someone else may have built. A patch wins."""
    return merged({"kubeletconfiguration": KUBELET}, settings["kubernetes_kubeadm_patches"])


def pause_image(settings: Settings, release: Mapping[str, Any]) -> str:
    return f"{settings['kubernetes_image_repository']}/pause:{release['pause']}"


def images(settings: Settings, version: str, release: Mapping[str, Any], is_control_plane: bool) -> list[str]:
    registry, given = settings["kubernetes_image_repository"], settings["kubernetes_kubeadm_configuration"]
    cluster = given.get("ClusterConfiguration", {})
    skipped = set(given.get("InitConfiguration", {}).get("skipPhases", ()))

    def image(name: str, tag: str, override: Mapping[str, str], repository: str = registry) -> str:
        return f"{override.get('imageRepository', repository)}/{name}:{override.get('imageTag', tag)}"

    needed = [pause_image(settings, release)]
    if not skipped & {"addon", "addon/kube-proxy"}:
        needed.append(image("kube-proxy", f"v{version}", {}))
    if not skipped & {"addon", "addon/coredns"}:
        repository = f"{registry}/coredns" if registry == UPSTREAM_REGISTRY else registry
        needed.append(image("coredns", release["coredns"], cluster.get("dns", {}), repository))
    if is_control_plane:
        needed += [image(name, f"v{version}", {}) for name in CONTROL_PLANE_IMAGES]
        if "external" not in cluster.get("etcd", {}):
            needed.append(image("etcd", release["etcd"], cluster.get("etcd", {}).get("local", {})))
    return needed


def _node(settings: Settings, name: str, runs_jobs: bool) -> Document:
    registration: Document = {"name": name, "criSocket": CRI_SOCKET}
    if runs_jobs:
        registration["taints"] = []
    if settings["kubernetes_node_address"]:
        registration["kubeletExtraArgs"] = [{"name": "node-ip", "value": settings["kubernetes_node_address"]}]
    return {"nodeRegistration": registration, "patches": {"directory": PATCHES}}


def _api_endpoint(settings: Settings) -> Document:
    address = settings["kubernetes_node_address"]
    return {"localAPIEndpoint": {"advertiseAddress": address}} if address else {}


def _document(kind: str, body: Mapping[str, Any], settings: Settings) -> Document:
    ours = {"apiVersion": API_VERSIONS[kind], "kind": kind, **body}
    return merged(ours, settings["kubernetes_kubeadm_configuration"].get(kind, {}))
