"""A node as a folder of files and a table of commands, read by the real collectors.

    from unit.fake_node import FakeNode, facts_of, node_of

    facts_of(gpus=["V100"], driver="580.196.07", cuda="12.9.1")   the four facts
    node_of(gpus=["H100"] * 8, nvswitches=4)                      the same as a Node

To put a node into some state, change a FakeNode's files and commands and then call its facts() or node().
"""

import json
import os
import shutil
import tempfile
from pathlib import Path

from ansible_collections.gpufleet.stack.plugins.module_utils.core.commands import NOT_FOUND, TIMED_OUT, Result
from ansible_collections.gpufleet.stack.plugins.module_utils.facts import node as collector
from ansible_collections.gpufleet.stack.plugins.module_utils.system.host import Host
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.node import Node

# device id, name, architecture, memory in MiB
MODELS = {
    "K80": ("102d", "Tesla K80", "Kepler", 11441),
    "P100": ("15f8", "Tesla P100-PCIE-16GB", "Pascal", 16384),
    "V100": ("1db6", "Tesla V100-PCIE-32GB", "Volta", 32768),
    "T4": ("1eb8", "Tesla T4", "Turing", 15360),
    "A100": ("20b2", "NVIDIA A100-SXM4-80GB", "Ampere", 81920),
    "RTX3080": ("2216", "NVIDIA GeForce RTX 3080", "Ampere", 10240),
    "L40S": ("26b9", "NVIDIA L40S", "Ada Lovelace", 46068),
    "H100": ("2330", "NVIDIA H100 80GB HBM3", "Hopper", 81559),
    "H20": ("2329", "NVIDIA H20", "Hopper", 97871),
    "B200": ("2901", "NVIDIA B200", "Blackwell", 183359),
    "GB200": ("2941", "NVIDIA GB200", "Blackwell", 189471),
}
MAX_CUDA = {440: "10.2", 470: "11.4", 535: "12.2", 550: "12.4", 570: "12.8", 580: "13.0", 595: "13.2", 620: "13.5"}
KERNEL = "6.1.0-26-amd64"
LIBRARIES = "/usr/lib/x86_64-linux-gnu"
SECURE_BOOT = "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
BOOT_TIME = 1_700_000_000


def facts_of(**options):
    with tempfile.TemporaryDirectory() as folder:
        return FakeNode(folder, **options).facts()


def node_of(name="node1", groups=("gpu_nodes",), **options):
    return Node.from_facts(name, facts_of(**options), tuple(groups))


class FakeNode:
    """`gpus` holds names from MODELS, or dicts with `model` and any of address, device, bound, width, listed, xml."""

    def __init__(
        self,
        folder,
        gpus=("V100",),
        driver=None,
        flavor=None,
        method="runfile",
        cuda=None,
        kernel=KERNEL,
        kernel_gcc="12.2.0",
        gcc="12.2.0",
        headers=True,
        os_release=("debian", "12", "bookworm"),
        packages=None,
        nvswitches=0,
        secure_boot=False,
        root=True,
        files=None,
        glibc="2.36",
    ):
        self.glibc, self.patience = glibc, {}
        self.folder, self.kernel, self.root = Path(folder), kernel, root
        self.uses_dpkg = os_release[0] in ("debian", "ubuntu")
        self.packages, self.held, self.environment, self.ran = {"bash": "5.2-2", **(packages or {})}, set(), {}, []
        self.commands, self.loaded, self.kernel_log, self.loader_cache = {}, None, "", []
        self.gpus = [self._gpu(index, gpu) for index, gpu in enumerate(gpus)]
        self._boot(os_release, kernel_gcc, secure_boot)
        self.add_kernel(kernel, headers)
        if gcc:
            for name in ("cc", "gcc"):
                self.command(f"/usr/bin/{name}", f"{name} (GCC) {gcc}\n")
            self.command("/usr/bin/make")
        for index in range(nvswitches):
            self.add_pci(f"0000:c{index}:00.0", "22a3", "0680")
        if driver:
            old = any(MODELS[gpu["model"]][0] < "1e00" for gpu in self.gpus) or driver < "560"
            flavor = flavor or ("proprietary" if old else "open")
            self.install_driver(driver, flavor, method)
            self.load_driver(driver, flavor)
        if cuda:
            self.install_cuda(cuda)
        for path, content in (files or {}).items():
            self.write(path, content)

    def facts(self):
        for gpu in self.gpus:
            self.add_pci(
                gpu["address"], gpu["device"], "0302", gpu.get("bound", self.loaded and "nvidia"), gpu["width"]
            )
        self._write_packages()
        return json.loads(json.dumps(collector.collect(FakeHost(self))))

    def node(self, name="node1", groups=("gpu_nodes",)):
        return Node.from_facts(name, self.facts(), groups)

    def path(self, path):
        return self.folder / path.lstrip("/")

    def write(self, path, content=""):
        self.path(path).parent.mkdir(parents=True, exist_ok=True)
        self.path(path).write_bytes(content if isinstance(content, bytes) else content.encode())

    def link(self, path, target):
        """The link is made relative, so that it stays inside the node."""
        self.remove(path)
        self.path(path).parent.mkdir(parents=True, exist_ok=True)
        self.path(path).symlink_to(os.path.relpath(target, os.path.dirname(path)))

    def remove(self, path):
        if self.path(path).is_dir() and not self.path(path).is_symlink():
            shutil.rmtree(self.path(path))
        else:
            self.path(path).unlink(missing_ok=True)

    def command(self, path, stdout="", rc=0, stderr=""):
        """Install a program. `stdout` may be a function of its arguments; rc=TIMED_OUT makes it hang."""
        self.write(path)
        self.commands[path] = (stdout, rc, stderr)

    def smi(self, stdout, rc):
        self.command("/usr/bin/nvidia-smi", stdout, rc)

    def log(self, text):
        self.kernel_log += text + "\n"

    def add_pci(self, address, device, kind, bound=None, width=16):
        folder = f"/sys/bus/pci/devices/{address}/"
        values = {"vendor": "0x10de", "device": f"0x{device}", "class": f"0x{kind}00"}
        for name, value in dict(values, current_link_width=width, max_link_width=16).items():
            self.write(folder + name, f"{value}\n")
        self.remove(folder + "driver")
        if bound:
            self.link(folder + "driver", f"/sys/bus/pci/drivers/{bound}")

    def add_kernel(self, release, headers=True):
        self.write(f"/boot/vmlinuz-{release}")
        self.write(f"/lib/modules/{release}/modules.dep", "kernel/drivers/video/fbdev/nvidia/nvidiafb.ko:\n")
        self.write(f"/lib/modules/{release}/kernel/drivers/video/fbdev/nvidia/nvidiafb.ko", "license: GPL\n")
        self.packages[f"linux-image-{release}" if self.uses_dpkg else "kernel"] = "1-1"
        if headers:
            self.write(f"/lib/modules/{release}/build/Makefile")
            self.packages[f"linux-headers-{release}" if self.uses_dpkg else "kernel-devel"] = "1-1"

    def add_module(self, version, flavor="proprietary", release=None, signer=None, name="nvidia.ko", dkms=True):
        """The file holds what modinfo says of it."""
        base = f"/lib/modules/{release or self.kernel}/"
        fields = {"version": version, "license": "Dual MIT/GPL" if flavor == "open" else "NVIDIA", "signer": signer}
        self.write(f"{base}updates/dkms/{name}", "".join(f"{k}:   {v}\n" for k, v in fields.items() if v))
        self.write(base + "modules.dep", self.path(base + "modules.dep").read_text() + f"updates/dkms/{name}:\n")
        if dkms:
            self.command("/usr/sbin/dkms")
            built = f"/var/lib/dkms/nvidia/{version}/{release or self.kernel}/x86_64"
            self.write(f"/usr/src/nvidia-{version}/dkms.conf")
            self.link(f"/var/lib/dkms/nvidia/{version}/source", f"/usr/src/nvidia-{version}")
            self.write(built + "/module/nvidia.ko")
            self.link(f"/var/lib/dkms/nvidia/kernel-{release or self.kernel}-x86_64", built)

    def add_libraries(self, version, folder=LIBRARIES):
        for name in ("libnvidia-ml", "libcuda"):
            for old in self.path(folder).glob(name + ".so.*"):
                old.unlink()
            self.write(f"{folder}/{name}.so.{version}")
            self.link(f"{folder}/{name}.so.1", f"{folder}/{name}.so.{version}")
            self.loader_cache.append(f"{folder}/{name}.so.1")

    def install_driver(self, version, flavor="proprietary", method="runfile"):
        """Replaces the files, and leaves the loaded module alone."""
        self.remove("/var/lib/dkms/nvidia")
        self.add_module(version, flavor)
        self.add_libraries(version)
        self.command("/usr/bin/nvidia-smi", self._report)
        self.command("/usr/bin/nvidia-modprobe")
        if method in ("runfile", "mixed"):
            self.write("/var/lib/nvidia/log", f"1.0-{version.replace('.', '')} ({version})\n")
        if method in ("package", "mixed"):
            self.packages.update(dict.fromkeys(("nvidia-driver", "nvidia-kernel-dkms"), version + "-1"))

    def load_driver(self, version, flavor="proprietary"):
        self.loaded = version
        kind = "Open Kernel Module for x86_64" if flavor == "open" else "x86_64 Kernel Module"
        self.write("/proc/driver/nvidia/version", f"NVRM version: NVIDIA UNIX {kind}  {version}  Release Build\n")
        self.write("/sys/module/nvidia/refcnt", "1\n")
        self.write("/sys/module/nvidia_uvm/refcnt", "0\n")
        for name in ("ctl", "-uvm", *range(len(self.gpus))):
            self.write(f"/dev/nvidia{name}")
        for minor, gpu in enumerate(self.gpus):
            self.write(f"/proc/driver/nvidia/gpus/{gpu['address']}/information", f"Device Minor: \t {minor}\n")

    def unload_driver(self):
        self.loaded = None
        for path in ("/proc/driver/nvidia", "/sys/module/nvidia", "/sys/module/nvidia_uvm", "/dev"):
            self.remove(path)

    def install_cuda(self, version):
        path = "/usr/local/cuda-" + ".".join(version.split(".")[:2])
        self.write(path + "/version.json", json.dumps({"cuda": {"name": "CUDA SDK", "version": version}}))
        self.write(path + "/bin/nvcc")
        self.link("/usr/local/cuda", path)

    def start_process(self, pid, name, opens=None):
        self.write(f"/proc/{pid}/comm", name[:15] + "\n")
        if opens:
            self.path(f"/proc/{pid}/fd").mkdir()
            self.path(f"/proc/{pid}/fd/3").symlink_to(opens)

    def _gpu(self, index, gpu):
        gpu = {"model": gpu} if isinstance(gpu, str) else gpu
        usual = {"address": f"0000:{0x3D + index:02x}:00.0", "device": MODELS[gpu["model"]][0], "width": 16}
        return {**usual, "listed": "bound" not in gpu, "xml": "", **gpu}

    def _boot(self, os_release, kernel_gcc, secure_boot):
        self.write("/etc/os-release", 'ID={}\nVERSION_ID="{}"\nVERSION_CODENAME={}\n'.format(*os_release, ""))
        self.write("/proc/sys/kernel/osrelease", self.kernel + "\n")
        self.write("/proc/sys/kernel/hostname", "node1\n")
        self.write("/proc/version", f"Linux version {self.kernel} (a@b) (gcc (GCC) {kernel_gcc}, GNU ld 2.40) #1 SMP\n")
        self.write("/proc/meminfo", "MemTotal:       264000000 kB\n")
        self.write("/proc/stat", f"btime {BOOT_TIME}\n")
        self.write("/sys/bus/pci/devices/0000:00:00.0/vendor", "0x8086\n")
        self.write(SECURE_BOOT, bytes([6, 0, 0, 0, secure_boot]))
        self.write("/run/systemd/system/.keep")
        self.command("/usr/bin/systemctl", rc=3)
        self.command("/usr/bin/dmesg", lambda _arguments: self.kernel_log)
        self.command("/usr/sbin/modinfo", lambda arguments: Path(arguments[0]).read_text())
        self.command("/usr/sbin/ldconfig", self._ldconfig)

    def _write_packages(self):
        if self.uses_dpkg:
            entry = "Package: {}\nStatus: {} ok installed\nVersion: {}\n\n"
            entries = [entry.format(n, "hold" if n in self.held else "install", v) for n, v in self.packages.items()]
            self.write("/var/lib/dpkg/status", "".join(entries))
        else:
            listing = "".join(f"{name} {version}\n" for name, version in self.packages.items())
            self.command("/usr/bin/rpm", lambda arguments: listing if "-qa" in arguments else "kernel\n")

    def _ldconfig(self, _arguments):
        return "".join(f"\t{os.path.basename(path)} (libc6,x86-64) => {path}\n" for path in self.loader_cache)

    def _report(self, _arguments):
        library = self.path(LIBRARIES + "/libnvidia-ml.so.1")
        if library.exists() and not library.resolve().name.endswith(self.loaded):
            return "Failed to initialize NVML: Driver/library version mismatch\n", 18
        listed = [(minor, gpu) for minor, gpu in enumerate(self.gpus) if gpu["listed"]]
        if not listed:
            return "No devices were found\n", 6
        cuda = MAX_CUDA[max(branch for branch in MAX_CUDA if branch <= int(self.loaded.split(".")[0]))]
        head = f"<driver_version>{self.loaded}</driver_version><cuda_version>{cuda}</cuda_version>"
        return f"<nvidia_smi_log>{head}{''.join(_gpu_xml(*item) for item in listed)}</nvidia_smi_log>\n"


def _gpu_xml(minor, gpu):
    _device, name, architecture, memory = MODELS[gpu["model"]]
    return (
        f'<gpu id="0000{gpu["address"].upper()}">{gpu["xml"]}<product_name>{name}</product_name>'
        f"<product_brand>{'GeForce' if 'GeForce' in name else 'NVIDIA'}</product_brand>"
        f"<product_architecture>{architecture}</product_architecture><minor_number>{minor}</minor_number>"
        f"<uuid>GPU-00000000-0000-0000-0000-{minor:012d}</uuid><vbios_version>88.00.48.00.02</vbios_version>"
        f"<pci><pci_device_id>{gpu['device'].upper()}10DE</pci_device_id></pci>"
        "<persistence_mode>Enabled</persistence_mode><mig_mode><current_mig>N/A</current_mig></mig_mode>"
        f"<fb_memory_usage><total>{memory} MiB</total></fb_memory_usage></gpu>"
    )


class FakeHost(Host):
    """Nothing of the machine that runs the tests shows through."""

    def __init__(self, node):
        super().__init__(str(node.folder.resolve()))
        self.node, self.is_root, self.environment = node, node.root, node.environment

    def which(self, name):
        paths = [name] if name.startswith("/") else [f"/usr/{folder}/{name}" for folder in ("local/bin", "sbin", "bin")]
        return next((path for path in paths if path in self.node.commands and self.exists(path)), None)

    def run(self, argv, patience=1):
        argv, program = list(argv), self.which(argv[0])
        self.node.ran.append(argv)
        self.node.patience[argv[0]] = patience
        if not program:
            return Result(argv, NOT_FOUND, "", f"{argv[0]}: No such file or directory")
        stdout, rc, stderr = self.node.commands[program]
        answer = stdout(argv[1:]) if callable(stdout) else stdout
        stdout, rc = answer if isinstance(answer, tuple) else (answer, rc)
        return Result(argv, rc, stdout, stderr, rc == TIMED_OUT)

    def architecture(self):
        return "x86_64"

    def glibc(self):
        return self.node.glibc

    def disk(self, path):
        return {"device": 1, "free_mib": 500_000, "noexec": self.exists(path + "/.noexec")}
