# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The checks on Kubernetes variables that an argument spec cannot state."""

import ipaddress
import re
from collections.abc import Iterable, Mapping

from ....module_utils.core.findings import Problem
from ...core.settings import Settings
from ...core.spelling import nearest
from .kubeadm_config import API_VERSIONS, PATCH_TARGETS

_LABEL = r"[a-z0-9]([a-z0-9-]*[a-z0-9])?"


def check_cluster_settings(settings: Settings) -> None:
    pods, services = (_subnet(settings, name) for name in ("kubernetes_pod_subnet", "kubernetes_service_subnet"))
    if pods.overlaps(services):
        raise Problem("setting-invalid", f"The pod subnet {pods} overlaps the service subnet {services}.")
    if pods.prefixlen > 24:
        raise Problem("setting-invalid", f"kubernetes_pod_subnet is {pods}, and each node needs a /24 of it.")
    if settings["kubernetes_node_address"]:
        try:
            address = ipaddress.IPv4Address(settings["kubernetes_node_address"])
        except ValueError as error:
            raise Problem("setting-invalid", "kubernetes_node_address is no IPv4 address.", [str(error)]) from None
        if address in pods or address in services:
            raise Problem("setting-invalid", f"The node's address {address} lies in the pod or service subnet.")
    if "/" in (settings["kubernetes_api_endpoint"] or ""):
        raise Problem("setting-invalid", "kubernetes_api_endpoint must be HOST or HOST:PORT, not a URL.")
    _check_sections(settings, "kubernetes_kubeadm_configuration", API_VERSIONS)
    _check_sections(settings, "kubernetes_kubeadm_patches", PATCH_TARGETS)


def check_plugin_settings(settings: Settings) -> None:
    for name in ("k8s_device_plugin_replicas", "k8s_device_plugin_proof_gpus", "k8s_device_plugin_timeout"):
        if settings[name] < 1:
            raise Problem("setting-invalid", f"{name} is {settings[name]}, and must be at least 1.")
    for name in ("k8s_device_plugin_namespace", "k8s_device_plugin_proof_namespace"):
        if not re.fullmatch(_LABEL, settings[name]):
            raise Problem("setting-invalid", f"{name} is {settings[name]!r}, which is not a namespace's name.")


def check_node_name(name: str) -> None:
    if len(name) > 63 or not re.fullmatch(rf"{_LABEL}(\.{_LABEL})*", name) or name.split(".")[0] == "localhost":
        raise Problem("kubernetes-node-name", f"{name!r} cannot be a node's name.")


def _subnet(settings: Settings, name: str) -> ipaddress.IPv4Network:
    try:
        return ipaddress.IPv4Network(settings[name])
    except ValueError as error:
        raise Problem("setting-invalid", f"{name} is not an IPv4 subnet.", [str(error)]) from None


def _check_sections(settings: Settings, name: str, known: Iterable[str]) -> None:
    for key, body in settings[name].items():
        if key not in known:
            raise Problem("setting-invalid", f"{name} has the key {key}; the nearest is {nearest(key, known)}.")
        if not isinstance(body, Mapping):
            raise Problem("setting-invalid", f"{name}.{key} must be a mapping.")
