"""A stand-in for flannel's manifest."""

import json

from lab import containers, packages

# Like flannel, it learns the subnet from its ConfigMap and makes the node Ready by writing a CNI file.
WRITE_NETWORK = """
import json, os, signal, sys
assert sys.argv[1].removeprefix("--iface=").replace(".", "").isdigit()
ipam = {"type": "host-local", "subnet": json.loads(os.environ["NET_CONF"])["Network"]}
network = {"cniVersion": "0.4.0", "name": "cbr0", "plugins": [{"type": "bridge", "isGateway": True, "ipam": ipam}]}
with open("/cni/10-flannel.conflist", "w") as stream:
    json.dump(network, stream)
signal.pause()
"""


def stand_in_manifest():
    metadata, labels = {"name": "kube-flannel", "namespace": "kube-flannel"}, {"app": "flannel"}
    container = {
        "name": "flannel",
        "image": containers.PROOF_IMAGE,
        "command": ["python3", "-c", WRITE_NETWORK],
        "env": [
            {"name": "NET_CONF", "valueFrom": {"configMapKeyRef": {"name": "kube-flannel", "key": "net-conf.json"}}}
        ],
        "volumeMounts": [{"name": "cni", "mountPath": "/cni"}],
    }
    pod = {
        "hostNetwork": True,
        "tolerations": [{"operator": "Exists"}],
        "containers": [container],
        "volumes": [{"name": "cni", "hostPath": {"path": "/etc/cni/net.d"}}],
    }
    spec = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}}
    config = {"net-conf.json": '{"Network": "10.244.0.0/16"}'}
    objects = [
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "kube-flannel"}},
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": config},
        {"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": metadata, "spec": spec},
    ]
    return packages.stored("kube-flannel.yml", "\n---\n".join(map(json.dumps, objects)).encode())
