"""Real Docker, podman and containerd inside nodes, the stand-in toolkit's repository, and an image with python3.

publish(lab)
node = lab.node("a", driver="580.178.04", **node_options("docker", "podman"))
"""

import gzip
import hashlib
import json
import tempfile
from pathlib import Path

from lab import images, packages, toolkit
from lab.host import cached, debian_mirror, podman, private_apt, run

PROOF_IMAGE = "docker.io/library/python:3.12-slim"
REPOSITORY = "https://nvidia.github.io/libnvidia-container"
PACKAGES = {"docker": ["docker.io"], "podman": ["podman", "runc"], "containerd": ["containerd", "runc"]}
# What podman needs to run inside an unprivileged container.
NESTED_FILES = {
    "/etc/containers/containers.conf": (
        '[containers]\ndefault_sysctls = []\ndefault_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]\n'
        '[engine]\nruntime = "runc"\ncgroup_manager = "cgroupfs"\nevents_logger = "file"\n'
    ),
    "/etc/containers/storage.conf": (
        '[storage]\ndriver = "overlay"\n'
        'runroot = "/run/containers/storage"\ngraphroot = "/var/lib/containers/storage"\n'
    ),
}
PYTHON_ONLY = """
programs="/usr/bin/python3 /usr/bin/python3.* /usr/bin/sh /usr/bin/dash /usr/bin/sleep /usr/bin/cat /usr/bin/true"
libraries=$(ldd $programs /usr/lib/python3.*/lib-dynload/_ctypes.* 2>/dev/null | grep -o '=> /[^ ]*' | cut -c4-)
mkdir -p /image/usr/lib64 /image/usr/lib/x86_64-linux-gnu /image/tmp /image/etc /image/run
cp -a --parents $programs /usr/lib/python3.* /image
cp -L $(echo "$libraries" | sort -u) /image/usr/lib/x86_64-linux-gnu
cp -L /lib64/ld-linux-x86-64.so.2 /image/usr/lib64
for folder in bin lib lib64; do ln -s usr/$folder /image/$folder; done
cd /image/usr/lib/python3.* && rm -rf asyncio distutils email ensurepip lib2to3 pydoc_data test unittest config-*
tar -C /image -cf /out/layer.tar .
"""


def image(*engines, base=None):
    """A node image with Debian's packages of these engines."""
    names = sorted({name for engine in engines for name in PACKAGES[engine]})
    return images.derive("engines", base=base, packages=names) if names else base or images.default()


def newer(*engines, base):
    """With containerd 2 and Docker 28 from Debian's unstable suite in place of the programs of Debian 12's packages."""
    names = ["containerd", *["docker.io", "docker-cli"] * ("docker" in engines)]

    def build(folder):
        with tempfile.TemporaryDirectory() as state:
            apt = private_apt(Path(state), f"deb [trusted=yes] {debian_mirror()} sid main")
            run(*apt, "download", *names, cwd=state)
            for package in Path(state).glob("*.deb"):
                run("dpkg-deb", "--extract", package, folder)

    programs = cached("newer-engines", names, build) / "usr"
    files = {f"/usr/{name}": programs / name for name in ("bin", "sbin") if (programs / name).exists()}
    return images.derive("newer-engines", base=base, files=files)


def node_options(*engines, files=None, base=None):
    """Arguments for Lab.node(). With no engine, the node can run one that the product installs."""
    return {"nested": True, "image": image(*engines, base=base), "files": NESTED_FILES | (files or {})}


def publish(lab, versions=("1.20.0", "1.19.1")):
    """Serve the toolkit's signed repository and the proof's image at the addresses that the product uses."""
    key = packages.SigningKey("toolkit")
    debs = [package for version in versions for package in toolkit.debs(version)]
    folder = cached("toolkit-repository", [key.fingerprint, *debs], lambda to: packages.apt_repository(to, debs, key))
    lab.server.add(f"{REPOSITORY}/stable/deb/amd64", folder)
    lab.server.add(f"{REPOSITORY}/gpgkey", key.armored)
    lab.catalog.setdefault("container_platforms", {})["debian"] = {
        "toolkit_repository": {"fingerprint": key.fingerprint},
        # Debian's default, crun, refuses a machine with hybrid cgroups.
        "distribution": {"podman": PACKAGES["podman"]},
    }
    parts, registry = _proof_image(), "https://registry-1.docker.io/v2/library/python"
    lab.server.add(f"{registry}/manifests/3.12-slim", parts / "manifest.json")
    for blob in parts.glob("sha256:*"):
        lab.server.add(f"{registry}/blobs/{blob.name}", blob)


def proof_archive():
    """The image as a file for `docker load`, `podman load` and `ctr images import`. It has sh, sleep and cat too."""
    return _proof_image() / "image.tar"


def _proof_image():
    """Debian's Python under the name of the real image, which the lab cannot pull."""
    base = images.debian()

    def build(folder):
        podman("run", "--rm", "--network=none", f"--volume={folder}:/out", base, "sh", "-ec", PYTHON_ONLY)
        layer = (folder / "layer.tar").read_bytes()
        (folder / "layer.tar").unlink()
        config = {
            "architecture": "amd64",
            "os": "linux",
            "config": {"Env": ["PATH=/usr/local/bin:/usr/bin"], "Cmd": ["python3"]},
            "rootfs": {"type": "layers", "diff_ids": [_digest(layer)]},
        }
        blobs = {"config.v1+json": json.dumps(config).encode(), "layer.v1.tar+gzip": gzip.compress(layer, 1, mtime=0)}
        entries = []
        for kind, data in blobs.items():
            (folder / _digest(data)).write_bytes(data)
            entries.append(
                {"mediaType": f"application/vnd.oci.image.{kind}", "digest": _digest(data), "size": len(data)}
            )
        (folder / "manifest.json").write_text(
            json.dumps({"schemaVersion": 2, "config": entries[0], "layers": entries[1:]})
        )
        listing = json.dumps([{"Config": "config.json", "RepoTags": [PROOF_IMAGE], "Layers": ["layer.tar"]}])
        members = {"manifest.json": listing, "config.json": json.dumps(config), "layer.tar": layer}
        (folder / "image.tar").write_bytes(packages.tar(members))

    return cached("proof-image", [base, PYTHON_ONLY], build)


def _digest(data):
    return "sha256:" + hashlib.sha256(data).hexdigest()
