"""A node under its watch: the lab's simulated state in a folder, the stand-ins for NVML and libcuda, and a clock."""

import json

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.health import (
    acting,
    cli,
    settings,
    state,
    store,
)
from ansible_collections.gpufleet.stack.plugins.module_utils.core.commands import NOT_FOUND, Result
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import nvml, probe
from ansible_collections.gpufleet.stack.plugins.module_utils.system.host import Host
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.finding_catalog import kinds
from lab import hardware, libcuda
from lab import nvml as nvml_stand_in
from lab.labgpu import nvml_view, smi_report, views


class Scheduler:
    """Notes what it is told. The real ones are in the scenarios."""

    def __init__(self):
        self.reason, self.calls = None, 0

    def our_reason(self):
        self.calls += 1
        return self.reason

    def take_out(self, reason, limit):
        self.calls, self.reason = self.calls + 1, self.reason or reason
        return "drained"

    def put_back(self):
        self.calls, self.reason = self.calls + 1, None


class Watched:
    def __init__(self, folder, monkeypatch, models, driver="580.178.04", switches=0, **chosen):
        self.folder, self.driver, self.log, self.scheduler = folder, driver, "", Scheduler()
        self.gpus = [
            dict(hardware.gpu("n", i, model), bound="nvidia", initialised=True) for i, model in enumerate(models)
        ]
        self.switches, self.hangs, self.loaded, self.jobs, self.lines = switches, False, driver, [], 0
        self.moment = state.Moment(1_800_000_000, 5000, "first")
        self.write(
            settings.SETTINGS, settings.as_text({**settings.DEFAULTS, "action": "drain", "timeout": 5, **chosen})
        )
        monkeypatch.setattr(nvml, "LIBRARY", str(nvml_stand_in.build(driver)))
        monkeypatch.setattr(probe, "LIBRARY", str(libcuda.build(driver)))
        monkeypatch.setattr(state, "now", lambda _host: self.moment)
        monkeypatch.setattr(acting, "schedulers", lambda _host: {"slurm": self.scheduler})
        for name, file in (("NVML", "nvml"), ("CUDA", "cuda"), ("CUDA_LOG", "contexts")):
            monkeypatch.setenv(f"LABGPU_{name}", str(folder / file))

    def path(self, path):
        return self.folder / path.lstrip("/")

    def write(self, path, content=""):
        self.path(path).parent.mkdir(parents=True, exist_ok=True)
        self.path(path).write_bytes(content if isinstance(content, bytes) else content.encode())

    def say(self, text):
        self.lines += 1
        self.log += f"[{self.moment.uptime + self.lines / 1000:12.6f}] {text}\n"

    def xid(self, code, text="pid=7, name=job, Ch 00000008", gpu=0):
        self.say(f"NVRM: Xid (PCI:{self.gpus[gpu]['address'][:-2]}): {code}, {text}")

    def wait(self, seconds):
        self.moment = self.moment._replace(time=self.moment.time + seconds, uptime=self.moment.uptime + seconds)

    def reboot(self):
        self.moment, self.log = state.Moment(self.moment.time + 600, 400, self.moment.boot + "+"), ""
        self.path(settings.Folders().verdict).unlink(missing_ok=True)
        for gpu in self.gpus:
            gpu.update(recovery_action="None", ecc_errors=0)

    def check(self, times=1, release=False):
        for _time in range(times):
            self.wait(60)
            verdict = cli.check(self.host(), settings.Folders(), kinds(), release)
        return json.loads(json.dumps(verdict))

    def says(self, times=1):
        """The status, then each error and warning."""
        verdict = self.check(times)
        found = [item for item in verdict["faults"] + verdict["findings"] if item["severity"] != "info"]
        assert all(item["id"] in kinds() and item["fix"] for item in found)
        return [verdict["status"], *sorted({f"{item['severity']} {item['id']}" for item in found})]

    def record(self, uuid):
        return store.read(str(self.path(f"{settings.Folders().state}/cards/{uuid}.json")))

    def contexts(self):
        return set(self.path("contexts").read_text().split()) if self.path("contexts").exists() else set()

    def host(self):
        module = {"version": self.loaded, "open": True, "compiler": "12", "fault": None}
        modules = {"nvidia": module, "nvidia_uvm": module} if self.loaded else {}
        holders = [{"pid": 9, "name": "job", "devices": [f"nvidia{index}"]} for index in self.jobs]
        self.state = {"gpus": self.gpus, "modules": modules, "nvswitches": 0, "ports": [], "holders": holders}
        for top in ("sys", "proc/driver"):
            for old in sorted(self.path(top).rglob("*"), reverse=True):
                old.rmdir() if old.is_dir() and not old.is_symlink() else old.unlink()
        files = {
            f"sys/bus/{name}": text for name, text in views._pci(dict(self.state, nvswitches=self.switches)).items()
        }
        files |= {f"proc/{name}": text for name, text in views._proc_driver(self.state).items()}
        for name, content in files.items():
            if isinstance(content, views.Link):
                self.path(name).parent.mkdir(parents=True, exist_ok=True)
                self.path(name).symlink_to(content)
            elif content is not views.DIRECTORY:
                self.write(name, content)
        for gpu in self.gpus:
            self.write(f"dev/nvidia{gpu['minor']}")
        self.write("nvml", nvml_view.render(self.loaded, self.gpus, hangs=self.hangs))
        self.write("cuda", views._for_libcuda(self.state) if self.loaded else "")
        host = Host(str(self.folder))
        host.which, host.run, host.environment = lambda name: name, self.answer, {}
        return host

    def answer(self, argv, _patience=1):
        if argv[0] == "nvidia-smi":
            report = smi_report.as_xml if argv[1] == "-q" else smi_report.as_list
            return Result(argv, 0, report(self.state, self.gpus), "")
        if argv[0] == "dmesg" and self.log is not None:
            return Result(argv, 0, self.log, "")
        return Result(argv, NOT_FOUND, "", f"{argv[0]}: No such file or directory")


@pytest.fixture
def watched(tmp_path, monkeypatch):
    def make(*models, **options):
        return Watched(tmp_path, monkeypatch, models or ("H100", "H100"), **options)

    return make
