"""A node for the GPU tests: the stand-in libcuda, a sysfs tree and nvidia-smi's answers, all from one description."""

import os
from dataclasses import dataclass, field

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.commands import Result
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import probe
from ansible_collections.gpufleet.stack.plugins.module_utils.system.host import Host
from lab.libcuda import build

DRIVER = "580.178.04"


@dataclass
class Gpu:
    number: int
    fault: str = "none"
    name: str = "NVIDIA H100"
    # As CUDA gives it. The stand-in runs no kernel for tensor cores.
    capability: str = "6 0"
    bound: str = "nvidia"
    in_cuda: bool = True
    in_smi: bool = True
    # How many MIG instances there are, or None with MIG off.
    mig: int | None = None
    # Each is (name, type, GPU instance).
    processes: list = field(default_factory=list)
    slowdowns: tuple = ()
    ecc_errors: int = 0

    @property
    def address(self):
        return f"0000:{0x1A + self.number:02x}:00.0"

    @property
    def uuid(self):
        return f"GPU-11111111-2222-3333-4444-{self.number:012x}"

    @property
    def units(self):
        if self.mig is None:
            return [self.uuid]
        return [f"MIG-{index:08x}-2222-3333-4444-{self.number:012x}" for index in range(self.mig)]

    def as_xml(self):
        instances = "".join(
            f"<mig_device><index>{index}</index><gpu_instance_id>{index + 1}</gpu_instance_id></mig_device>"
            for index in range(self.mig or 0)
        )
        processes = "".join(
            f"<process_info><pid>{pid}</pid><process_name>{name}</process_name><type>{kind}</type>"
            f"<gpu_instance_id>{instance}</gpu_instance_id></process_info>"
            for pid, (name, kind, instance) in enumerate(self.processes, 100)
        )
        reasons = "".join(f"<clocks_event_reason_{name}>Active</clocks_event_reason_{name}>" for name in self.slowdowns)
        errors = "".join(f"<dram_{kind}>{self.ecc_errors}</dram_{kind}>" for kind in ("correctable", "uncorrectable"))
        return (
            f'<gpu id="0000{self.address.upper()}"><product_name>{self.name}</product_name><uuid>{self.uuid}</uuid>'
            f"<mig_mode><current_mig>{'Disabled' if self.mig is None else 'Enabled'}</current_mig></mig_mode>"
            f"<clocks_event_reasons>{reasons}</clocks_event_reasons>"
            f"<ecc_errors><volatile>{errors}</volatile></ecc_errors>"
            f"<mig_devices>{instances}</mig_devices><processes>{processes}</processes></gpu>"
        )


class Rig:
    def __init__(self, folder):
        self.folder = folder
        self.gpus = []
        self.state = [f"driver {DRIVER}", "uvm 1"]
        self.smi_error = None
        self.kernel_log = ""

    def add(self, **fields):
        self.gpus.append(Gpu(len(self.gpus), **fields))
        return self.gpus[-1]

    def write(self, path, text=""):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text)

    def hold(self, pid, name):
        self.write(f"proc/{pid}/comm", name)
        (self.folder / f"proc/{pid}/fd").mkdir()
        os.symlink("/dev/nvidia0", self.folder / f"proc/{pid}/fd/3")

    def publish(self):
        lines = list(self.state)
        self.write("proc/driver/nvidia/version", f"NVRM version: NVIDIA UNIX x86_64 Kernel Module  {DRIVER}  Thu\n")
        self.write("sys/module/nvidia/initstate", "live")
        for gpu in self.gpus:
            device = f"sys/bus/pci/devices/{gpu.address}"
            for name, value in {"vendor": "0x10de", "device": "0x2330", "class": "0x030200"}.items():
                self.write(f"{device}/{name}", value)
            if gpu.bound and not (self.folder / device / "driver").is_symlink():
                os.symlink(f"../../drivers/{gpu.bound}", self.folder / device / "driver")
            if gpu.bound == "nvidia":
                self.write(f"proc/driver/nvidia/gpus/{gpu.address}/information", f"GPU UUID: {gpu.uuid}\n")
            name = gpu.name + (" MIG 1g.10gb" if gpu.mig else "")
            if gpu.in_cuda and gpu.bound == "nvidia":
                lines += [f"gpu {uuid} {gpu.address} {gpu.capability} 81559 {gpu.fault} {name}" for uuid in gpu.units]
        self.write("cuda", "\n".join(lines) + "\n")

    def host(self):
        host = Host(str(self.folder))
        host.which = lambda name: name
        host.run = self.answer
        return host

    def answer(self, argv, _patience=1):
        listed = [gpu for gpu in self.gpus if gpu.in_smi and gpu.bound == "nvidia"]
        if argv[0] == "dmesg":
            return Result(argv, 0, self.kernel_log, "")
        if self.smi_error:
            return Result(argv, 18, self.smi_error, "")
        if argv[1] == "-q":
            lines = ["<nvidia_smi_log>", *(gpu.as_xml() for gpu in listed), "</nvidia_smi_log>"]
        else:
            lines = []
            for gpu in listed:
                lines.append(f"GPU {gpu.number}: {gpu.name} (UUID: {gpu.uuid})")
                lines += [f"  MIG 1g.10gb Device {n}: (UUID: {gpu.units[n]})" for n in range(gpu.mig or 0)]
        return Result(argv, 0, "\n".join(lines), "")

    def contexts(self):
        """The devices on which a context was made."""
        log = self.folder / "contexts"
        return set(log.read_text().split()) if log.exists() else set()


@pytest.fixture
def rig(tmp_path, monkeypatch):
    rig = Rig(tmp_path)
    rig.write("dev/nvidia-uvm")
    (tmp_path / "libcuda.so.1").symlink_to(build(DRIVER))
    monkeypatch.setattr(probe, "LIBRARY", str(tmp_path / "libcuda.so.1"))
    monkeypatch.setattr(probe, "UVM_DEVICE", str(tmp_path / "dev/nvidia-uvm"))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    monkeypatch.setenv("LABGPU_CUDA", str(tmp_path / "cuda"))
    monkeypatch.setenv("LABGPU_CUDA_LOG", str(tmp_path / "contexts"))
    return rig
