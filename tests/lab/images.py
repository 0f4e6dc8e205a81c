"""Node images, each built once per machine and named after a hash of what went into it."""

import functools
import os
import shlex
import tempfile
import uuid
from pathlib import Path

from lab import architecture
from lab.host import CACHE, LabError, cached, debian_mirror, digest, locked, podman, run

NODE_PACKAGES = "systemd systemd-sysv dbus openssh-server python3 sudo kmod procps iproute2 ca-certificates".split()

# The same for any base image: it is all that a node needs to be managed over SSH.
PREPARE_FOREIGN = f"""
if command -v apt-get; then
    apt-get update && apt-get install -y --no-install-recommends {" ".join(NODE_PACKAGES)}
else
    . /etc/os-release
    if [ "$ID$VERSION_ID" = centos7 ]; then
        sed -i -e 's/^mirrorlist=/#&/' -e 's|^#baseurl=http://mirror[.]|baseurl=https://vault.|' /etc/yum.repos.d/*.repo
    fi
    epel=epel-release
    [ "$ID" != rhel ] || epel=https://dl.fedoraproject.org/pub/epel/epel-release-latest-${{VERSION_ID%%.*}}.noarch.rpm
    yum install -y systemd dbus openssh-server python3 sudo kmod procps-ng iproute util-linux tar gzip
    yum install -y findutils diffutils "$epel"
fi
"""


def _once(name, key, build):
    tag = f"localhost/gpufleet-lab/{name}:{key}"
    with locked(f"image-{name}-{key}"):
        if podman("image", "exists", tag, check=False).returncode:
            build(tag)
    return tag


def debian(suite="bookworm", packages=NODE_PACKAGES):
    """A minimal Debian from the machine's mirror, with its package lists. Needs no registry."""
    options = [
        "--variant=apt",
        f"--architectures={architecture.DEBIAN}",
        f"--include={','.join(packages)}",
        "--skip=cleanup/apt/lists",
        "--dpkgopt=force-unsafe-io",
        "--dpkgopt=path-exclude=/usr/share/doc/*",
        "--dpkgopt=path-exclude=/usr/share/locale/*",
        '--aptopt=Acquire::Languages "none"',
        '--aptopt=Acquire::Check-Valid-Until "false"',
        '--aptopt=APT::Install-Recommends "false"',
    ]
    source = f"deb {debian_mirror()} {suite} main"

    def build(tag):
        with tempfile.TemporaryDirectory() as folder:
            run("mmdebstrap", *options, suite, f"{folder}/root.tar", source)
            podman("import", f"--arch={architecture.DEBIAN}", f"{folder}/root.tar", tag)

    return _once(suite, digest(options, source), build)


@functools.cache
def bare():
    """systemd, sshd and Python on the base image: Debian 12, or whatever GPUFLEET_LAB_IMAGE names."""
    wanted = os.environ.get("GPUFLEET_LAB_IMAGE") or "bookworm"
    if wanted in ("bookworm", "trixie"):
        return debian(wanted)
    if architecture.EMULATED:
        raise LabError(f"GPUFLEET_LAB_ARCH works with bookworm and trixie. Run {wanted} on {architecture.NAME} itself.")
    return derive("foreign", base=wanted, script=PREPARE_FOREIGN)


@functools.cache
def default():
    """bare() with the build tools already there, which saves every node half a minute of apt."""
    if not has_apt():
        return derive("tools", base=bare(), script="yum install -y gcc make elfutils-libelf-devel libxml2 xz pciutils")
    packages = "dkms build-essential libelf-dev pkg-config libxml2 python3-apt xz-utils pciutils gpg".split()
    return derive("tools", base=bare(), packages=packages)


def ask(image, command):
    """What a shell command prints in an image."""

    def build(folder):
        (folder / "answer").write_text(podman("run", "--rm", "--network=none", image, "sh", "-ec", command).stdout)

    return (cached("answer", [image, command], build) / "answer").read_text().strip()


def has_apt():
    return bool(ask(bare(), "command -v apt-get || true"))


def compiler():
    """The version of the base image's own gcc."""
    return ask(default(), "gcc -dumpfullversion -dumpversion")


def package_cache():
    """Downloaded .deb files, shared by image builds and (read-only) by nodes."""
    folder = CACHE / "debs"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def derive(name, base=None, packages=(), files=None, script=""):
    """An image: base (default()), plus apt packages, then files, then a shell script.

    files maps a path in the image to a Path (file or folder) or to text.
    """
    base = base or default()
    files = files or {}
    key = digest(base, sorted(packages), sorted(files), *(files[path] for path in sorted(files)), script)

    def build(tag):
        container = f"gpufleet-build-{uuid.uuid4().hex[:8]}"
        shell = ("exec", "--env", "DEBIAN_FRONTEND=noninteractive", container, "sh", "-ec")
        podman("run", "--detach", "--name", container, "--volume", f"{package_cache()}:/var/cache/lab", base,
               "sleep", "7200")  # fmt: skip
        try:
            if packages:
                podman(*shell, _apt_install(packages))
            for path, content in files.items():
                copy_into(container, path, content)
            if script:
                podman(*shell, script)
            podman("commit", "--quiet", container, tag)
        finally:
            podman("rm", "--force", "--time", "0", container)

    return _once(name, key, build)


def _apt_install(packages):
    return f"""
        ln -sf /var/cache/lab/*.deb /var/cache/apt/archives/
        apt-get install -y --no-install-recommends {shlex.join(packages)}
        find /var/cache/apt/archives -type f -name '*.deb' -exec cp -n -t /var/cache/lab {{}} +
        rm -f /var/cache/apt/archives/*.deb
        apt-cache gencaches
    """


def copy_into(container, path, content):
    """Put a Path (file or folder) or text at path in a running container."""
    if isinstance(content, Path):
        podman("exec", container, "mkdir", "-p", path if content.is_dir() else os.path.dirname(path))
        podman("cp", f"{content}/." if content.is_dir() else content, f"{container}:{path}")
    else:
        podman("exec", "--interactive", container, "sh", "-ec", 'mkdir -p "${1%/*}/"; cat >"$1"', "sh", path,
               input=content)  # fmt: skip
