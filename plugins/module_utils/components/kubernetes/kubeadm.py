# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Readying a node's kernel for pods, and running `kubeadm init` or `kubeadm join` on it."""

import json
import os
import re
import tempfile
from typing import Any, Dict, List, Mapping, Sequence

from ...core import commands
from ...core.changes import Changes
from ...core.files import read_text, write_atomically
from ...core.findings import Problem

ADMIN_KUBECONFIG = "/etc/kubernetes/admin.conf"
KUBELET_KUBECONFIG = "/etc/kubernetes/kubelet.conf"
PKI = "/etc/kubernetes/pki"
CA_CERTIFICATE = PKI + "/ca.crt"
KUBELET_UNITS = ("/usr/lib/systemd/system/kubelet.service", "/lib/systemd/system/kubelet.service")
PATCHES = "/etc/kubernetes/gpufleet-patches"

# Each module, and what exists when it is loaded or built in. The engine loads overlay itself.
KERNEL_MODULES = {"br_netfilter": "/proc/sys/net/bridge"}
SYSCTLS = ("net.ipv4.ip_forward", "net.bridge.bridge-nf-call-iptables", "net.bridge.bridge-nf-call-ip6tables")
HEADER = "# Written by gpufleet.stack for Kubernetes.\n"

# The checks that object to what an interrupted kubeadm left. Its phases reuse those certificates and that data.
OWN_LEFTOVERS = (
    ["DirAvailable--var-lib-etcd", "DirAvailable--etc-kubernetes-manifests"]
    + ["Port-{0}".format(port) for port in (2379, 2380, 6443, 10250, 10257, 10259)]
    + ["FileAvailable--etc-kubernetes-" + name for name in ("pki-ca.crt", "kubelet.conf", "bootstrap-kubelet.conf")]
    + [
        "FileAvailable--etc-kubernetes-manifests-{0}.yaml".format(name)
        for name in ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler")
    ]
)
TOKEN = re.compile(r"\b[a-z0-9]{6}\.[a-z0-9]{16}\b")

Document = Dict[str, Any]


def sysctl_path(name: str) -> str:
    return "/proc/sys/" + name.replace(".", "/")


def prepare(changes: Changes) -> bool:
    """Set the kernel up now and for each boot, and enable the kubelet. Says whether the running kernel changed."""
    changes.claim("units", "kubelet.service")
    changes.write("/etc/modules-load.d/gpufleet-kubernetes.conf", HEADER + "".join(m + "\n" for m in KERNEL_MODULES))
    # The name sorts after 99-sysctl.conf, where hardening guides turn forwarding off.
    changes.write("/etc/sysctl.d/99-zz-gpufleet-kubernetes.conf", HEADER + "".join(s + " = 1\n" for s in SYSCTLS))
    unit = next(filter(os.path.exists, KUBELET_UNITS), KUBELET_UNITS[0])
    changes.link("/etc/systemd/system/multi-user.target.wants/kubelet.service", unit)
    modules = [name for name, sign in KERNEL_MODULES.items() if not os.path.exists(sign)]
    settings = [name for name in SYSCTLS if (read_text(sysctl_path(name), 16) or "").strip() != "1"]
    if not changes.check_mode:
        for name in modules:
            commands.require(commands.run(["modprobe", name]), message="The kernel lacks the module {0}.".format(name))
        for name in settings:
            with open(sysctl_path(name), "w", encoding="ascii") as stream:
                stream.write("1")
    return bool(modules or settings)


def write_patches(changes: Changes, patches: Mapping[str, Any]) -> None:
    wanted = {os.path.join(PATCHES, target + ".json"): patch for target, patch in patches.items()}
    for path, patch in sorted(wanted.items()):
        changes.write(path, json.dumps(patch, indent=1, sort_keys=True) + "\n")
    for name in os.listdir(PATCHES) if os.path.isdir(PATCHES) else ():
        if os.path.join(PATCHES, name) not in wanted:
            changes.remove(os.path.join(PATCHES, name))


def init(documents: Sequence[Document], resume: bool, timeout: float) -> None:
    """Finalizing comes last, after the add-ons too, so that the kubelet's own file says whether all was done."""
    first, others = documents[0], list(documents[1:])
    skipped = list(first.get("skipPhases", ())) + ["kubelet-finalize", "show-join-command"]
    with _private_folder() as folder:
        whole = _saved(folder, "init", [dict(_tolerant(first, resume), skipPhases=skipped)] + others)
        _kubeadm(["init", "--skip-token-print", "--config", whole], timeout)
        _kubeadm(["init", "phase", "kubelet-finalize", "all", "--config", _saved(folder, "last", documents)], timeout)


def join(
    document: Document, cluster_info: str, token: str, authority: Mapping[str, bytes], resume: bool, timeout: float
) -> None:
    """`authority` is the cluster's keys, by their names under pki, which only a control-plane node is given."""
    for name, content in authority.items():
        write_atomically(os.path.join(PKI, name), content, 0o644 if name.endswith(".crt") else 0o600)
    with _private_folder() as folder:
        path = os.path.join(folder, "cluster-info")
        write_atomically(path, cluster_info.encode(), 0o600)
        discovery = {"file": {"kubeConfigPath": path}, "tlsBootstrapToken": token}
        configuration = _saved(folder, "join", [dict(_tolerant(document, resume), discovery=discovery)])
        _kubeadm(["join", "--config", configuration], timeout)


def explanation(output: str) -> List[str]:
    """kubeadm's output from its first error on, or else its end, with no token in it."""
    lines = [line.strip() for line in TOKEN.sub("***", output).splitlines()]
    lines = [line for line in lines if line and not line.startswith("To see the stack trace")]
    errors = [number for number, line in enumerate(lines) if line.startswith(("error", "[ERROR"))]
    return lines[errors[0] if errors else 0 :][-15:]


def _tolerant(document: Document, resume: bool) -> Document:
    registration = dict(document["nodeRegistration"])
    if resume:
        registration["ignorePreflightErrors"] = list(registration.get("ignorePreflightErrors", ())) + OWN_LEFTOVERS
    return dict(document, nodeRegistration=registration)


def _private_folder() -> "tempfile.TemporaryDirectory[str]":
    """In memory, so that a token never reaches a disk or a command line."""
    return tempfile.TemporaryDirectory(prefix="gpufleet-", dir="/run")


def _saved(folder: str, name: str, documents: Sequence[Document]) -> str:
    path = os.path.join(folder, name + ".yaml")
    write_atomically(path, "\n---\n".join(json.dumps(document) for document in documents).encode(), 0o600)
    return path


def _kubeadm(arguments: List[str], timeout: float) -> None:
    result = commands.run(["kubeadm"] + arguments, timeout)
    if not result.ok:
        evidence = explanation(result.output) + _kubelet_errors(result.output)
        raise Problem("kubeadm-failed", "kubeadm {0} failed.".format(arguments[0]), evidence)


def _kubelet_errors(output: str) -> List[str]:
    """When kubeadm gives up waiting, the reason is in the kubelet's log."""
    if "[kubelet-start]" not in output:
        return []
    log = commands.run(["journalctl", "--unit", "kubelet", "--lines", "200", "--output", "cat"]).stdout
    return ["kubelet: " + line for line in TOKEN.sub("***", log).splitlines() if line.startswith("E")][-5:]
