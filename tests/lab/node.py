"""A container node: real systemd, sshd and apt around one simulated set of GPUs."""

import json
import shlex
import socket
import time

from lab import hardware, images, nvidia, packages
from lab.host import LabError, podman
from lab.kernels import Kernel
from lab.machine import Machine

ENGINE_FOLDERS = ("/var/lib/containerd", "/var/lib/docker", "/var/lib/containers", "/var/lib/kubelet")
# Units that would only burn CPU, or act on the machine's kernel.
MASKED = """apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer e2scrub_reap.service
fstrim.timer getty-static.service console-getty.service getty@tty1.service systemd-sysctl.service
systemd-binfmt.service proc-sys-fs-binfmt_misc.automount systemd-udev-trigger.service systemd-udevd.service
systemd-pstore.service systemd-timesyncd.service sys-kernel-debug.mount sys-kernel-tracing.mount
sys-kernel-config.mount sys-fs-fuse-connections.mount dev-hugepages.mount modprobe@.service""".split()


class Node(Machine):
    """See docs/lab.md for the arguments. Lab.node() makes one."""

    def __init__(
        self,
        lab,
        name,
        address,
        gpus=("V100",),
        driver=None,
        flavor="auto",
        cuda=None,
        kernel=None,
        headers="installed",
        nouveau=None,
        nvswitches=0,
        ports=(),
        secure_boot=False,
        noexec_tmp=False,
        isolated=False,
        nested=False,
        image=None,
        files=None,
        podman_args=(),
        groups=("gpu_nodes",),
        vars=None,
    ):
        super().__init__(lab, name, address, groups=groups, vars=vars)
        assert headers in ("installed", "available", "missing"), headers
        assert nouveau in (None, "loaded", "bound", "busy"), nouveau
        self.container = f"{lab.name}-{name}"
        self.folder = lab.folder / "nodes" / name
        self.kernel = Kernel(kernel) if isinstance(kernel, str) else kernel or Kernel()
        self.image = image or images.default()
        self.podman_args = list(podman_args)
        if nested:
            self.podman_args += ["--device-cgroup-rule=c 5:1 rwm", *(f"--volume={path}" for path in ENGINE_FOLDERS)]
        state = {
            "gpus": [hardware.gpu(name, index, wanted) for index, wanted in enumerate(gpus)],
            "nvswitches": nvswitches,
            "ports": [hardware.port(index, wanted) for index, wanted in enumerate(ports)],
            "nccl_fault": None,
            "nouveau": nouveau,
            "secure_boot": secure_boot,
            "noexec_tmp": noexec_tmp,
            "isolated": isolated,
            "nested": nested,
            "kernel": self.kernel.release,
            "banner": self.kernel.banner,
            "packages": self._offer_kernel(headers),
            "preinstall": driver and flavor,
            "modules": {},
            "enrolled": [],
            "enrolment_requests": [],
            "smi_hangs": False,
            "boot_on_raid": False,
            "fabric_seconds": 0,
            "pause": None,
            "boots": 0,
        }
        (self.folder / "state.json").write_text(json.dumps(state))
        packages.unpack({**self._root_files(cuda), **(files or {})}, self.folder / "root")
        if driver:
            packages.unpack(nvidia.driver_files(driver), self.folder / "driver")

    def _offer_kernel(self, headers):
        """Fill the node's own apt repository; return the names of the packages that it starts with."""
        kernel = self.kernel
        image, development = [kernel.image(), *kernel.meta("image")], [kernel.headers(), *kernel.meta("headers")]
        repository = packages.apt_repository(self.folder / "apt", image + (development if headers != "missing" else []))
        installed = image + (development if headers == "installed" or not images.has_apt() else [])
        for package in installed:  # for base images without dpkg
            files = {image[0]: kernel.image_files(), development[0]: kernel.header_files()}.get(package, {})
            (repository / f"{package.name}.tar").write_bytes(packages.tar(files))
        return [package.name for package in installed]

    def _root_files(self, cuda):
        files = {
            "/root/.ssh/authorized_keys": self.lab.key.with_suffix(".pub"),
            "/etc/hosts": "",
            "/etc/default/grub": "GRUB_DEFAULT=0\n",
            "/etc/apt/sources.list.d/lab-kernel.list": "deb [trusted=yes] file:/lab/node/apt ./\n",
            "/etc/apt/preferences.d/lab-kernel": 'Package: linux-*\nPin: origin ""\nPin-Priority: 990\n',
            "/var/lib/apt/lists/_lab_node_apt_._Packages": packages.Link("/lab/node/apt/Packages"),
            **{f"/etc/systemd/system/{unit}": packages.Link("/dev/null") for unit in MASKED},
        }
        if cuda:
            root = "/usr/local/cuda-" + ".".join(cuda.split(".")[:2])
            files.update({f"{root}/{name}": content for name, content in nvidia.toolkit_files(cuda).items()})
            files["/usr/local/cuda"] = packages.Link(root)
        return files

    def start(self):
        lab = self.lab
        mac = "02:00:" + ":".join(f"{int(part):02x}" for part in self.address.split("."))
        podman(
            *("run", "--detach", "--name", self.container, "--hostname", self.name, "--no-hosts"),
            *("--network", lab.name, "--ip", self.address, "--mac-address", mac),
            *("--cgroup-parent", f"/{lab.name}", "--cgroupns=private", "--systemd=false", "--pids-limit=-1"),
            *("--cap-add=SYS_ADMIN,NET_ADMIN,NET_RAW,MKNOD,SYS_PTRACE,AUDIT_WRITE", "--tmpfs=/run:exec"),
            # A reboot ends the container's init, and podman starts it again.
            "--restart=always",
            f"--volume={lab.folder / 'common'}:/lab",
            f"--volume={self.folder}:/lab/node",
            f"--volume={images.package_cache()}:/var/cache/lab:ro",
            *self.podman_args,
            self.image,
            "/lab/entry",
        )

    def wait_until_booted(self, timeout=300):
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline:
            with socket.socket() as probe:
                probe.settimeout(1)
                if probe.connect_ex((self.address, self.port)) == 0:
                    break
            self.check_alive()
            time.sleep(0.2)
        super().wait_until_booted(timeout)

    def check_alive(self):
        failure = self.folder / "boot-failed"
        if failure.exists():
            logs = podman("logs", "--tail=30", self.container, check=False)
            raise LabError(f"{self.name} did not boot:\n{logs.stdout}{logs.stderr}")

    def remove(self):
        """Remove the node and take it out of the inventory."""
        podman("rm", "--force", "--volumes", "--time=0", self.container, check=False)
        super().remove()

    @property
    def state(self):
        """The simulated state, e.g. state["modules"]["nvidia"]["version"] or state["boots"]."""
        return json.loads((self.folder / "state.json").read_text())

    def set(self, gpu=None, **values):
        """Change the node's state (smi_hangs, pause, and so on) or, given its index, one GPU's (see hardware.py)."""
        if unknown := set(values) - set(self.state if gpu is None else self.state["gpus"][gpu]):
            raise TypeError(f"no such field: {sorted(unknown)}")
        self.run(f"labgpu set {shlex.quote(json.dumps(values))} {'' if gpu is None else gpu}")

    def wait_until_paused(self, run, timeout=900):
        """The process id of the installer, once this playbook run has brought it to the point set as `pause`."""
        deadline = time.monotonic() + timeout
        while not (pid := self.output("cat /run/labgpu/paused || true")):
            if run.process.poll() is not None or time.monotonic() > deadline:
                raise LabError(f"{self.name}'s installer never reached its pause.\n{run}")
            time.sleep(1)
        return int(pid)

    def log(self, line):
        """Add a line to the kernel log."""
        self.run(f"labgpu log {shlex.quote(line)}")

    def hold_gpu(self, index=0):
        """Start a job that keeps a GPU open, and return its process id. `kill` ends it."""
        job = f"exec 3</dev/nvidia{index} 4</dev/nvidiactl 5</dev/nvidia-uvm; exec sleep 86400"
        self.run("nvidia-smi -L && nvidia-modprobe -u -c0")
        pid = self.output(f"setsid sh -c {shlex.quote(job)} </dev/null >/dev/null 2>&1 & echo $!")
        self.wait_for(f"grep -qx sleep /proc/{pid}/comm && labgpu set {{}}")
        return int(pid)

    def offer(self, *debs):
        """Add packages to the node's own apt repository, e.g. a newer Kernel's image(), headers() and meta()."""
        packages.apt_repository(self.folder / "apt", debs)
