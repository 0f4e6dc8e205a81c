# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The two pod networks: flannel from its own manifest, and a plain bridge on each node."""

import json

import yaml

from ...kubernetes.client import Object

NODE_ADDRESS = {"name": "NODE_ADDRESS", "valueFrom": {"fieldRef": {"fieldPath": "status.hostIP"}}}


def flannel_objects(manifest: str, pod_subnet: str) -> list[Object]:
    """The manifest as published, but for the subnet and the node's address, which flannel does not learn itself."""
    objects = [item for item in yaml.safe_load_all(manifest) if item]
    for item in objects:
        if item["kind"] == "ConfigMap" and "net-conf.json" in item["data"]:
            network = dict(json.loads(item["data"]["net-conf.json"]), Network=pod_subnet)
            item["data"]["net-conf.json"] = json.dumps(network, indent=2)
        if item["kind"] == "DaemonSet":
            flanneld = item["spec"]["template"]["spec"]["containers"][0]
            flanneld.setdefault("env", []).append(NODE_ADDRESS)
            flanneld.setdefault("args", []).append("--iface=$(NODE_ADDRESS)")
    return objects


def bridge_configuration(pod_range: str) -> Object:
    """A CNI configuration. Other nodes' pods are reached only if the site routes their ranges."""
    addresses = {"type": "host-local", "ranges": [[{"subnet": pod_range}]]}
    bridge = {"type": "bridge", "bridge": "cni0", "isDefaultGateway": True, "ipMasq": True, "hairpinMode": True}
    plugins = [dict(bridge, ipam=addresses), {"type": "portmap", "capabilities": {"portMappings": True}}]
    return {"cniVersion": "0.4.0", "name": "gpufleet", "plugins": plugins}
