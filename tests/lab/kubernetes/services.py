"""What kubeadm's add-ons and a site's routers would give a cluster: real kube-proxy, real CoreDNS, and routes."""

from pathlib import Path

from lab import conda, packages
from lab.host import cached
from lab.images import copy_into
from lab.kubernetes import release

COREDNS = "1.8.4"
IMAGE = f"{release.REGISTRY}/coredns:{COREDNS}"
COREFILE = ".:53 {\n  kubernetes cluster.local\n}\n"
LIBRARIES = ("c.so.6", "pthread.so.0", "dl.so.2")
# As a service of the node, and leaving the machine's connection tracking alone.
PROXY = (
    "systemd-run --unit=kube-proxy /usr/local/bin/kube-proxy --kubeconfig=/root/kubeconfig --conntrack-max-per-core=0"
    " --conntrack-tcp-timeout-established=0 --conntrack-tcp-timeout-close-wait=0 --oom-score-adj=0"
)


def route(cluster, nodes):
    ranges = {node["metadata"]["name"]: node["spec"]["podCIDR"] for node in cluster.get("nodes")}
    for name, node in nodes.items():
        for other in set(ranges) - {name}:
            node.run(f"ip route replace {ranges[other]} via {nodes[other].address}")


def start(cluster, nodes, dns_on):
    for node in nodes.values():
        copy_into(node.container, "/usr/local/bin/kube-proxy", (release.programs() / "kube-proxy").resolve())
        node.write("/root/kubeconfig", cluster.kubeconfig.read_text())
        node.run(PROXY)
    copy_into(nodes[dns_on].container, "/root/coredns.tar", _image())
    nodes[dns_on].run("ctr --namespace k8s.io images import /root/coredns.tar")
    metadata = {"name": "kube-dns", "namespace": "kube-system", "labels": {"app": "dns"}}
    ports = [{"name": protocol.lower(), "port": 53, "protocol": protocol} for protocol in ("UDP", "TCP")]
    service = {"clusterIP": "10.96.0.10", "selector": metadata["labels"], "ports": ports}
    pod = {"nodeName": dns_on, "dnsPolicy": "Default", "containers": [{"name": "dns", "image": IMAGE}]}
    cluster.kubectl(
        "create", "clusterrolebinding", "dns", "--clusterrole=cluster-admin", "--serviceaccount=kube-system:default"
    )
    cluster.apply(
        {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": service},
        {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": pod},
    )


def _image():
    def build(folder):
        conda.create(folder / "conda", f"coredns={COREDNS}")
        system = ["/lib64/ld-linux-x86-64.so.2", *(f"/lib/x86_64-linux-gnu/lib{name}" for name in LIBRARIES)]
        files = {
            "/coredns": folder / "conda/bin/coredns",
            "/Corefile": COREFILE,
            **{path: Path(path) for path in system},
        }
        (folder / "coredns.tar").write_bytes(release.archive(IMAGE, [packages.tar(files)], ["/coredns"]))

    return cached("coredns", [COREDNS, COREFILE], build) / "coredns.tar"
