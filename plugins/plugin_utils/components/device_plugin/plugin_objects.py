# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The objects that run NVIDIA's device plugin.

Nodes with the same settings share a DaemonSet, which is named after those settings and selects nodes by a label.
So each host can apply its own, and new settings reach only the nodes of this run.
"""

import json
from typing import Any

from ...core.settings import Settings
from ...kubernetes.client import PREFIX, Object, digest
from ..containers.handover import CDI, MOUNTS
from .offer import Offer

RUNTIME = "nvidia"
PROFILE = PREFIX + "device-plugin"
SOCKETS = "/var/lib/kubelet/device-plugins"
CONFIG = "/etc/device-plugin"
SPECS = "/var/run/cdi"
# A kubelet before 1.29 passes only the annotations on.
STRATEGIES = {CDI: ["cdi-annotations", "cdi-cri"], MOUNTS: ["volume-mounts"]}


def runtime_class() -> Object:
    return {"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": RUNTIME}, "handler": RUNTIME}


def daemon_set(offer: Offer, settings: Settings, selinux: bool, handover: str) -> Object:
    pod = _pod(offer, settings, selinux, handover)
    config, namespace = (
        json.dumps(_config(offer, settings, handover), sort_keys=True),
        settings["k8s_device_plugin_namespace"],
    )
    profile = digest([pod, config, namespace])
    labels = {PROFILE: profile}
    return {
        "apiVersion": "apps/v1",
        "kind": "DaemonSet",
        "metadata": {"name": f"gpufleet-device-plugin-{profile}", "namespace": namespace, "labels": labels},
        "spec": {
            "selector": {"matchLabels": labels},
            "template": {
                "metadata": {"labels": labels, "annotations": {PREFIX + "config": config}},
                "spec": dict(pod, nodeSelector=labels),
            },
        },
    }


def _config(offer: Offer, settings: Settings, handover: str) -> dict[str, Any]:
    config: dict[str, Any] = {
        "version": "v1",
        "flags": {
            "migStrategy": offer.mig_strategy,
            "failOnInitError": True,
            "plugin": {"passDeviceSpecs": settings["k8s_device_plugin_pass_device_specs"]},
        },
    }
    if handover in STRATEGIES:
        config["flags"]["plugin"]["deviceListStrategy"] = STRATEGIES[handover]
    if offer.replicas > 1:
        resources = [{"name": name, "replicas": offer.replicas} for name in sorted(offer.resources)]
        config["sharing"] = {"timeSlicing": {"resources": resources}}
    return config


def _pod(offer: Offer, settings: Settings, selinux: bool, handover: str) -> Object:
    environment = {"CONFIG_FILE": f"{CONFIG}/config.yaml"}
    if offer.mig_strategy != "none":
        environment["NVIDIA_MIG_MONITOR_DEVICES"] = "all"
    # The config travels in the pod's own annotation, so it cannot go missing or change under a running plugin.
    config = {"path": "config.yaml", "fieldRef": {"fieldPath": f"metadata.annotations['{PREFIX}config']"}}
    # A plugin removes its socket as it stops, so the next one must not start until the last has gone.
    others = {"labelSelector": {"matchExpressions": [{"key": PROFILE, "operator": "Exists"}]}}
    alone = [dict(others, topologyKey="kubernetes.io/hostname")]
    folders: dict[str, tuple[str, str, Object]] = {"sockets": (SOCKETS, "Directory", {"mountPath": SOCKETS})}
    if handover == CDI:
        # The plugin describes the host's driver in a spec of its own.
        folders["cdi"] = (SPECS, "DirectoryOrCreate", {"mountPath": SPECS})
        folders["driver"] = ("/", "Directory", {"mountPath": "/driver-root", "readOnly": True})
    mounts = [{"name": name, **mount} for name, (_path, _kind, mount) in folders.items()]
    return {
        "runtimeClassName": RUNTIME,
        "priorityClassName": "system-node-critical",
        "automountServiceAccountToken": False,
        "tolerations": [{"operator": "Exists"}],
        "affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": alone}},
        "containers": [
            {
                "name": "nvidia-device-plugin",
                "image": settings["k8s_device_plugin_image"],
                "imagePullPolicy": "IfNotPresent",
                "env": [{"name": name, "value": value} for name, value in environment.items()],
                "securityContext": _security(offer, settings, selinux, handover),
                "volumeMounts": [*mounts, {"name": "config", "mountPath": CONFIG}],
            }
        ],
        "volumes": [
            *(
                {"name": name, "hostPath": {"path": path, "type": kind}}
                for name, (path, kind, _mount) in folders.items()
            ),
            {"name": "config", "downwardAPI": {"items": [config]}},
        ],
    }


def _security(offer: Offer, settings: Settings, selinux: bool, handover: str) -> Object:
    """The rights that NVIDIA's chart gives. For MIG it gives too few: from 1.18 the runtime ignores the variable."""
    if settings["k8s_device_plugin_pass_device_specs"] or offer.mig_strategy != "none":
        return {"privileged": True}
    context: Object = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
    if handover == MOUNTS:
        context = {"capabilities": {"add": ["SYS_ADMIN"]}}
    # An ordinary container's type may not use the kubelet's socket.
    return dict(context, seLinuxOptions={"type": "spc_t"}) if selinux else context
