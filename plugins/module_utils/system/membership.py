# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Which schedulers may place work on this node."""

from typing import List

from . import processes
from .host import Host

KUBELET_FILES = (
    "/etc/kubernetes/kubelet.conf",
    "/var/lib/kubelet/kubeconfig",
    "/var/lib/rancher/k3s/agent",
    "/var/lib/rancher/rke2/agent",
    "/var/lib/k0s/kubelet.conf",
)


def schedulers(host: Host) -> List[str]:
    """A member whose agent is stopped is still a member."""
    found = []
    if any(map(host.exists, KUBELET_FILES)) or processes.is_running(host, "kubelet", "kubelite", "k3s-agent"):
        found.append("kubernetes")
    configured = host.which("slurmd") and host.glob("/etc/slurm*/slurm.conf")
    if configured or host.glob("/etc/systemd/system/*.wants/slurmd.service") or processes.is_running(host, "slurmd"):
        found.append("slurm")
    return found
