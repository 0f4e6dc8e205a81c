"""Real Kubernetes from conda-forge, wrapped the way that its project ships it: signed debs, and images."""

import hashlib
import json
from pathlib import Path

from lab import conda, images, packages
from lab.host import cached, podman, run

VERSION, ETCD, PAUSE = "1.34.3", "3.4.16", "3.10.1"
REGISTRY = "localhost/kubernetes"
PLUGIN_IMAGE = "localhost/nvidia/k8s-device-plugin:stand-in"
CNI_PLUGINS = ("bridge", "host-local", "loopback", "portmap")

KUBELET_UNIT = """\
[Unit]
Description=Kubernetes node agent
[Service]
ExecStart=/usr/bin/kubelet
Restart=always
StartLimitInterval=0
RestartSec=10
[Install]
WantedBy=multi-user.target
"""
KUBEADM_DROP_IN = """\
[Service]
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
ExecStart=
ExecStart=/usr/bin/kubelet --config=/var/lib/kubelet/config.yaml --kubeconfig=/etc/kubernetes/kubelet.conf \
--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf $KUBELET_KUBEADM_ARGS
"""
PAUSE_PROGRAM = """
#include <signal.h>
#include <unistd.h>
int main(void) { signal(SIGTERM, _exit); signal(SIGCHLD, SIG_IGN); for (;;) pause(); }
"""
# Python, grpcio and the libraries that they link, out of a Debian image.
PYTHON_WITH_GRPC = r"""
cd /usr/lib
libraries=$(ldd /usr/bin/python3 python3.*/lib-dynload/_ctypes.*.so python3/dist-packages/grpc/_cython/*.so |
    grep -o '[[:space:]]/[^ ]*' | sort -u)
tar --create --file=/out/layer.tar --dereference --hard-dereference --exclude='config-3*' \
    /usr/bin/python3 /usr/lib/python3.* /usr/lib/python3/dist-packages/grpc $libraries
"""


def programs():
    """The folder with kubeadm, kubectl, the kubelet, the control plane and etcd."""

    def build(folder):
        conda.create(folder / "conda", f"kubernetes={VERSION}", f"etcd={ETCD}")

    return cached("kubernetes-programs", [VERSION, ETCD], build) / "conda/bin"


def repository(key):
    """A signed flat apt repository. Debian's CNI plugins stand where kubernetes-cni puts its own."""
    cni = {f"/opt/cni/bin/{name}": packages.Link(f"/usr/lib/cni/{name}") for name in CNI_PLUGINS}
    units = "/usr/lib/systemd/system"

    def build(folder):
        def package(name, files, **fields):
            return packages.deb(name, f"{VERSION}-1.1", {f"/usr/bin/{name}": programs() / name, **files}, **fields)

        debs = [
            package("kubectl", {}),
            package("kubeadm", {f"{units}/kubelet.service.d/10-kubeadm.conf": KUBEADM_DROP_IN}),
            package(
                "kubelet",
                {f"{units}/kubelet.service": KUBELET_UNIT, "/etc/kubernetes/manifests/.kubelet-keep": ""},
                Depends="iptables, mount, util-linux, kubernetes-cni",
            ),
            packages.deb("kubernetes-cni", "1.2.0-1.1", cni, Depends="containernetworking-plugins"),
        ]
        packages.apt_repository(folder, debs, key)

    return cached("kubernetes-debs", [VERSION, key.fingerprint, KUBELET_UNIT, KUBEADM_DROP_IN, cni], build)


def control_plane_images():
    def build(folder):
        loader = {"/lib64/ld-linux-x86-64.so.2": Path("/lib64/ld-linux-x86-64.so.2")}
        tags = dict.fromkeys(("kube-apiserver", "kube-controller-manager", "kube-scheduler"), f"v{VERSION}")
        for name, tag in {**tags, "etcd": ETCD}.items():
            layer = packages.tar({f"/usr/bin/{name}": programs() / name, **loader})
            (folder / f"{name}.tar").write_bytes(archive(f"{REGISTRY}/{name}:{tag}", [layer]))

    return sorted(cached("kubernetes-images", [VERSION, ETCD, REGISTRY], build).glob("*.tar"))


def pause_image():
    def build(folder):
        run("gcc", "-static", "-Os", "-xc", "-", "-o", folder / "pause", input=PAUSE_PROGRAM)
        layer = packages.tar({"/pause": folder / "pause"})
        (folder / "pause.tar").write_bytes(archive(f"{REGISTRY}/pause:{PAUSE}", [layer], ["/pause"]))

    return cached("kubernetes-pause", [PAUSE, PAUSE_PROGRAM, REGISTRY], build) / "pause.tar"


def plugin_image():
    """The stand-in for NVIDIA's device plugin, with the entry point and environment of the original's image."""
    program = Path(__file__).with_name("device_plugin.py")
    environment = ["NVIDIA_VISIBLE_DEVICES=all", "NVIDIA_DRIVER_CAPABILITIES=compute,utility"]

    def python(folder):
        source = images.derive("grpc", base=images.debian(), packages=["python3-grpcio"])
        podman("run", "--rm", "--network=none", f"--volume={folder}:/out", source, "sh", "-ec", PYTHON_WITH_GRPC)

    def build(folder):
        base = (cached("python-with-grpc", [PYTHON_WITH_GRPC], python) / "layer.tar").read_bytes()
        layers = [base, packages.tar({"/usr/bin/nvidia-device-plugin": program})]
        (folder / "plugin.tar").write_bytes(archive(PLUGIN_IMAGE, layers, ["nvidia-device-plugin"], environment))

    return cached("device-plugin", [program, PYTHON_WITH_GRPC, PLUGIN_IMAGE], build) / "plugin.tar"


def archive(reference, layers, entry_point=None, environment=()):
    """An image as `docker save` writes it."""
    names = {f"{hashlib.sha256(layer).hexdigest()}.tar": layer for layer in layers}
    config = {
        "architecture": "amd64",
        "os": "linux",
        "config": {"Entrypoint": entry_point, "Env": ["PATH=/usr/bin:/bin", *environment]},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{name.removesuffix('.tar')}" for name in names]},
    }
    manifest = [{"Config": "config.json", "RepoTags": [reference], "Layers": list(names)}]
    return packages.tar({"manifest.json": json.dumps(manifest), "config.json": json.dumps(config), **names})
