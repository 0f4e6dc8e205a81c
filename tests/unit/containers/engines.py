"""A fake node with container engines. Their answers have the form that Debian 12's engines and systemd give."""

import json
from unittest import mock

from ansible_collections.gpufleet.stack.plugins.module_utils.components.containers import cri
from unit.fake_node import LIBRARIES, FakeNode
from unit.planning import planned

DRIVER = "580.196.07"
RUNTIME = "/usr/bin/nvidia-container-runtime"
DAEMON_JSON = "/etc/docker/daemon.json"
CONFIG = "/etc/containerd/config.toml"
REGISTERED = json.dumps({"runtimes": {"nvidia": {"path": RUNTIME}}})
CRI = {
    1: "cri",
    2: '"io.containerd.grpc.v1.cri"',
    3: '"io.containerd.cri.v1.runtime"',
    4: "'io.containerd.cri.v1.runtime'",
}
TOOLKIT = (
    "nvidia-container-toolkit",
    "nvidia-container-toolkit-base",
    "libnvidia-container-tools",
    "libnvidia-container1",
)
STARTED = 1767225600


def runtime(name, version=2, systemd=True):
    """One runtime's tables, for that config version."""
    table = f"plugins.{CRI[version]}.containerd.runtimes.{name}"
    binary = f'BinaryName = "{RUNTIME}"\n' if name == "nvidia" else ""
    return (
        f'[{table}]\nruntime_type = "io.containerd.runc.v2"\n'
        f"[{table}.options]\n{binary}SystemdCgroup = {str(systemd).lower()}\n"
    )


def container(name="job", env=(), stdin=False, **host_config):
    config = {"StdinOnce": stdin, "Env": list(env)}
    state = {"StartedAt": "2026-01-01T00:00:00.123456789Z"}
    return {"Name": "/" + name, "Config": config, "HostConfig": host_config, "State": state}


class EngineNode(FakeNode):
    def __init__(self, folder, **options):
        super().__init__(folder, **{"driver": DRIVER, **options})
        self.units, self.journal, self.cri = {}, "", None
        self.command("/usr/bin/systemctl", self._systemctl)
        self.command("/usr/bin/journalctl", lambda _arguments: self.journal)

    def facts(self):
        with mock.patch.object(cri, "live_config", self._live_config):
            return super().facts()

    def plan(self, purpose="site", groups=("gpu_nodes",), **variables):
        return planned(self.node(groups=groups), purpose, **{"gpufleet_components": ["containers"], **variables})

    def unit(self, name, active=True, command="", **properties):
        self.units[f"{name}.service"] = {
            "Id": f"{name}.service",
            "LoadState": "loaded",
            "ActiveState": "active" if active else "inactive",
            "UnitFileState": "enabled",
            "KillMode": "process",
            "ExecStart": f"{{ path=/usr/bin/{name} ; argv[]=/usr/bin/{name} {command} ; ignore_errors=no }}",
            **properties,
        }
        return self

    def toolkit(self, version="1.20.0"):
        self.command("/usr/bin/nvidia-ctk", f"NVIDIA Container Toolkit CLI version {version}\n")
        self.command(RUNTIME)
        self.command(RUNTIME + "-hook")
        self.packages.update(dict.fromkeys(TOOLKIT, version + "-1"))
        return self

    def docker(self, config=REGISTERED, live=("nvidia",), version="20.10.24", containers=(), info=None, **unit):
        report = {
            "ServerVersion": version,
            "Runtimes": {"runc": {"path": "runc"}, **{name: {"path": RUNTIME} for name in live}},
            "DefaultRuntime": "runc",
            "CgroupDriver": "systemd",
            "ContainersRunning": len(containers),
            "LiveRestoreEnabled": False,
            "Swarm": {"LocalNodeState": "inactive"},
            **(info or {}),
        }
        answers = {"info": json.dumps(report), "ps": "1a2b\n" * len(containers), "inspect": json.dumps(containers)}
        self.command("/usr/bin/docker", lambda arguments: answers[arguments[2]])
        self.command("/usr/bin/dockerd", f"Docker version {version}+dfsg1, build 5d6db84\n")
        if config is not None:
            self.write(DAEMON_JSON, config)
        return self.unit(unit.pop("name", "docker"), **unit)

    def podman(self, version="4.3.1"):
        self.command("/usr/bin/podman", f"podman version {version}\n")
        return self

    def containerd(self, config="", live=None, version="1.7.24", tasks=(), **unit):
        """`live` maps the running daemon's runtimes to their SystemdCgroup; False is no CRI, None no answer."""
        self.command("/usr/bin/containerd", f"containerd github.com/containerd/containerd v{version} abc\n")
        self.write(CONFIG, config)
        for task in tasks:
            self.write(f"/run/containerd/io.containerd.runtime.v2.task/{task}/init.pid")
        self.cri = live
        return self.unit("containerd", **unit)

    def member(self, cgroup_driver="systemd"):
        self.write("/var/lib/kubelet/config.yaml", f"kind: KubeletConfiguration\ncgroupDriver: {cgroup_driver}\n")
        self.write("/etc/kubernetes/kubelet.conf")
        self.start_process(900, "kubelet")
        return self.unit("kubelet")

    def spec(self, version="0.5.0", driver=DRIVER, path="/etc/cdi/nvidia.yaml", names=("0", "all"), extra=""):
        devices = "".join(
            f'- containerEdits:\n    deviceNodes:\n    - path: /dev/nvidia0\n  name: "{n}"\n' for n in names
        )
        mount = f"  - containerPath: /lib/libcuda.so.{driver}\n    hostPath: {LIBRARIES}/libcuda.so.{driver}\n"
        self.write(
            path,
            f"cdiVersion: {version}\ncontainerEdits:\n  mounts:\n{mount}{extra}"
            f"devices:\n{devices}kind: nvidia.com/gpu\n",
        )
        return self

    def _systemctl(self, arguments):
        if arguments[0] != "show":
            return "", 3
        blocks = [self.units.get(name, {"Id": name, "LoadState": "not-found"}) for name in arguments if "." in name]
        return "\n".join("".join(f"{key}={value}\n" for key, value in block.items()) for block in blocks)

    def _live_config(self, _path, _timeout):
        if self.cri is None:
            raise ConnectionRefusedError("Connection refused")
        if self.cri is False:
            return None
        runtimes = {
            name: {"options": {"SystemdCgroup": systemd, "BinaryName": RUNTIME if name == "nvidia" else ""}}
            for name, systemd in self.cri.items()
        }
        return {"containerd": {"defaultRuntimeName": "runc", "runtimes": runtimes}}
