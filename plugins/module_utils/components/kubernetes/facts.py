# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the node's own files say about Kubernetes. No command runs, and the API server is not asked."""

import base64
import contextlib
import hashlib
import json
import os
import re
from typing import Dict, List, Optional

from ...core.typed import TypedDict
from ...system.host import Host
from .kubeadm import ADMIN_KUBECONFIG, CA_CERTIFICATE, KERNEL_MODULES, KUBELET_KUBECONFIG, SYSCTLS, sysctl_path

KUBELET_CERTIFICATE = "/var/lib/kubelet/pki/kubelet-client-current.pem"
# A file that each distribution's kubelet has once it is a member, and the certificate that holds the node's name.
MEMBERSHIP = (
    ("kubeadm", KUBELET_KUBECONFIG, KUBELET_CERTIFICATE),
    ("k3s", "/var/lib/rancher/k3s/agent/kubelet.kubeconfig", "/var/lib/rancher/k3s/agent/client-kubelet.crt"),
    ("rke2", "/var/lib/rancher/rke2/agent/kubelet.kubeconfig", "/var/lib/rancher/rke2/agent/client-kubelet.crt"),
    ("other", KUBELET_CERTIFICATE, KUBELET_CERTIFICATE),
    ("other", "/var/lib/kubelet/kubeconfig", KUBELET_CERTIFICATE),
)
LEFTOVERS = (CA_CERTIFICATE, "/etc/kubernetes/manifests/*.yaml", "/var/lib/etcd/member")
OPERATOR_PODS = ("nvidia-operator-validator", "nvidia-container-toolkit-daemonset", "nvidia-driver-daemonset")
ALLOCATIONS = "/var/lib/kubelet/device-plugins/kubelet_internal_checkpoint"
POD_CGROUPS = ["/sys/fs/cgroup/{0}kubepods*/{1}*pod*".format(v1, qos) for v1 in ("", "pids/") for qos in ("", "*/")]
# flanneld answers health checks there, and panics if it cannot.
FLANNEL_PORT = 8081
POD_LOGS = "/var/log/pods"
LOG_BYTES = 64 << 10

NO_DRIVER_LIBRARY = re.compile(
    r"could not load NVML library|Incompatible (?:strategy|platform) detected|invalid device discovery strategy"
)
REGISTERED = "Registered device plugin"


class PluginLog(TypedDict):
    pod: str
    runtime_errors: List[str]


class GpuPod(TypedDict):
    uid: str
    # Whether the engine was told of its device nodes, which then survive a reload of systemd.
    has_devices: bool


class Kubernetes(TypedDict):
    distribution: Optional[str]
    node_name: Optional[str]
    control_plane: bool
    finalized: bool
    ca_sha256: Optional[str]
    leftovers: List[str]
    networks: List[str]
    cgroup_version: int
    kernel_ready: bool
    firewall: Optional[str]
    selinux: bool
    operator_pods: List[str]
    gpu_pods: List[GpuPod]
    taken_ports: List[int]
    device_plugin: Optional[PluginLog]


def collect(host: Host) -> Dict[str, Kubernetes]:
    distribution = next((name for name, sign, _certificate in MEMBERSHIP if host.exists(sign)), None)
    if distribution and os.path.isdir(host.path(POD_LOGS)) and not os.access(host.path(POD_LOGS), os.R_OK):
        host.could_not_check("kubernetes.device_plugin", "Only root can read the pods' logs.")
    return {
        "kubernetes": {
            "distribution": distribution,
            "node_name": member_name(host),
            "control_plane": host.exists(ADMIN_KUBECONFIG),
            # kubeadm's last phase points the kubelet at its rotating certificate.
            "finalized": KUBELET_CERTIFICATE in (host.read(KUBELET_KUBECONFIG) or ""),
            "ca_sha256": certificate_digest(host.read(CA_CERTIFICATE)),
            "leftovers": [path for pattern in LEFTOVERS for path in host.glob(pattern)],
            "networks": host.glob("/etc/cni/net.d/*.conf*"),
            "cgroup_version": 2 if host.exists("/sys/fs/cgroup/cgroup.controllers") else 1,
            "kernel_ready": _kernel_ready(host),
            "firewall": _firewall(host),
            "selinux": host.value("/sys/fs/selinux/enforce") == "1",
            "operator_pods": [_pod(path) for name in OPERATOR_PODS for path in _pod_folders(host, name)]
            if distribution
            else [],
            "gpu_pods": _gpu_pods(host) if distribution else [],
            "taken_ports": _taken_ports(host),
            "device_plugin": _device_plugin(host) if distribution else None,
        }
    }


def member_name(host: Host) -> Optional[str]:
    certificate = next((path for _name, sign, path in MEMBERSHIP if host.exists(sign)), KUBELET_CERTIFICATE)
    return _node_name(host.read(certificate))


def certificate_digest(pem: Optional[str]) -> Optional[str]:
    encoded = _first_certificate(pem)
    return hashlib.sha256(encoded).hexdigest() if encoded else None


def runtime_errors(log: str) -> List[str]:
    """The lines in which a device plugin misses the driver's library, unless it has registered since."""
    return [line for line in log.rpartition(REGISTERED)[2].splitlines() if NO_DRIVER_LIBRARY.search(line)][-3:]


def _first_certificate(pem: Optional[str]) -> bytes:
    found = re.search(r"-----BEGIN CERTIFICATE-----(.*?)-----END", pem or "", re.DOTALL)
    try:
        return base64.b64decode(found.group(1)) if found else b""
    except ValueError:
        return b""


def _node_name(pem: Optional[str]) -> Optional[str]:
    """The common name is system:node:NAME, and in DER the byte before a short string is its length."""
    encoded, prefix = _first_certificate(pem), b"system:node:"
    start = encoded.find(prefix)
    return encoded[start + len(prefix) : start + encoded[start - 1]].decode("ascii", "replace") if start > 0 else None


def _gpu_pods(host: Host) -> List[GpuPod]:
    """The kubelet's record also holds pods that have ended. Those have no cgroup."""
    try:
        entries = json.loads(host.read(ALLOCATIONS) or "{}").get("Data", {}).get("PodDeviceEntries") or ()
    except ValueError:
        host.could_not_check("kubernetes.gpu_pods", ALLOCATIONS + " is damaged.")
        return []
    cgroups = " ".join(path for pattern in POD_CGROUPS for path in host.glob(pattern)).replace("_", "-")
    answers = {
        entry["PodUID"]: base64.b64decode(entry["AllocResp"])
        for entry in entries
        if entry["ResourceName"].startswith("nvidia.com/") and entry["PodUID"] in cgroups
    }
    return [
        {"uid": uid, "has_devices": b"/dev/nvidia" in answer or b"nvidia.com/gpu=" in answer}
        for uid, answer in sorted(answers.items())
    ]


def _taken_ports(host: Host) -> List[int]:
    sockets = (host.read("/proc/net/tcp") or "") + (host.read("/proc/net/tcp6") or "")
    return [port for port in (FLANNEL_PORT,) if re.search(r":{0:04X} 0+:0000 0A ".format(port), sockets)]


def _kernel_ready(host: Host) -> bool:
    return all(host.exists(sign) for sign in KERNEL_MODULES.values()) and all(
        host.value(sysctl_path(name)) == "1" for name in SYSCTLS
    )


def _firewall(host: Host) -> Optional[str]:
    if host.glob("/run/systemd/units/*:firewalld.service"):
        return "firewalld"
    return "ufw" if re.search(r"^ENABLED=yes", host.read("/etc/ufw/ufw.conf") or "", re.MULTILINE) else None


def _pod_folders(host: Host, name: str) -> List[str]:
    return host.glob("{0}/*_*{1}*_*".format(POD_LOGS, name))


def _pod(folder: str) -> str:
    """The kubelet names a pod's folder NAMESPACE_NAME_UID."""
    return "/".join(os.path.basename(folder).split("_")[:2])


def _device_plugin(host: Host) -> Optional[PluginLog]:
    """What the newest log of an NVIDIA device plugin says."""
    logs = []
    for folder in _pod_folders(host, "device-plugin"):
        for path in host.glob(folder + "/*nvidia-device-plugin*/*.log"):
            with contextlib.suppress(OSError):
                if not os.path.dirname(path).endswith(("-init", "-sidecar")):
                    logs.append((os.stat(host.path(path)).st_mtime, path, folder))
    if not logs:
        return None
    _changed, path, folder = max(logs)
    try:
        with open(host.path(path), "rb") as stream:
            stream.seek(max(os.fstat(stream.fileno()).st_size - LOG_BYTES, 0))
            log = stream.read(LOG_BYTES).decode("utf-8", "replace")
    except OSError as error:
        host.could_not_check("kubernetes.device_plugin", str(error))
        return None
    return {"pod": _pod(folder), "runtime_errors": runtime_errors(log)}
