# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Rules about containerd's files, and about the containerd inside k3s, RKE2 and k0s."""

from collections.abc import Iterator
from typing import Any

from ....module_utils.components.containers.config_text import dig
from ....module_utils.components.containers.containerd_files import runtime_plugin
from ....module_utils.components.containers.facts import InstalledToolkit, Kubelet
from ....module_utils.core.findings import Finding, finding

Facts = dict[str, Any]


def findings(engine: Facts, kubelet: Kubelet, in_cluster: bool) -> Iterator[Finding]:
    if not engine["configured"]:
        return
    reason = _why_ignored(engine, in_cluster)
    if reason:
        yield finding("containerd-config-ignored", reason)
    yield from newer_imports(engine["files"])
    right = cgroup_correction(engine, kubelet)
    if right is not None:
        message = f"The nvidia runtime has SystemdCgroup = {str(not right).lower()}, unlike the rest of the node."
        yield finding("containerd-config-unsafe", message, [engine["config"]])


def newer_imports(files: list[Facts]) -> Iterator[Finding]:
    for file in files[1:]:
        root = files[0]
        if (file["version"] or 0) > (root["version"] or 1):
            yield finding(
                "containerd-config-unsafe",
                f"{file['path']} has version {file['version']}, above the {root['version'] or 1} of {root['path']}.",
                fix="Write the imported file for the root file's version, or remove it and run site.yml.",
                severity="error",
            )


def cgroup_correction(engine: Facts, kubelet: Kubelet) -> bool | None:
    """The nvidia runtime's right SystemdCgroup, if it agrees neither with the kubelet nor with runc."""
    runtimes = engine["configured"]["runtimes"]
    others = [runtimes[name]["systemd_cgroup"] for name in ("runc", "crun") if name in runtimes]
    if kubelet["cgroup_driver"]:
        others.append(kubelet["cgroup_driver"] == "systemd")
    if "nvidia" in runtimes and others and runtimes["nvidia"]["systemd_cgroup"] not in others:
        return bool(others[0])
    return None


def _why_ignored(engine: Facts, in_cluster: bool) -> str | None:
    configured, live = engine["configured"], engine["live"]
    named = [file for file in engine["files"] if file["nvidia_in"]]
    if not configured["cri"]:
        matters = named or engine["unimported"] or in_cluster
        return f"{engine['config']} disables CRI, so containerd serves no pods and no runtimes." if matters else None
    if "nvidia" in configured["runtimes"]:
        if live and not live["cri"]:
            return "The running containerd does not serve CRI: it was not restarted, or the plugin failed to load."
        if live and "nvidia" not in live["runtimes"]:
            return "containerd's files name the nvidia runtime, but it has not been restarted since."
        return None
    if engine["unimported"]:
        return f"{engine['unimported'][0]} has the nvidia runtime, but {engine['config']} does not import it."
    for file in named:
        version = file["version"] or engine["files"][0]["version"] or 1
        if runtime_plugin(version) in file["nvidia_in"]:
            return f"{file['path']} has the nvidia runtime, but a later import replaces its whole CRI table."
        return (
            f"{file['path']} has the nvidia runtime under {file['nvidia_in'][0]}, "
            f"but config version {version} reads {runtime_plugin(version)}."
        )
    return None


def embedded_findings(name: str, engine: Facts, toolkit: InstalledToolkit) -> Iterator[Finding]:
    configured, evidence = engine["configured"], [f"It reads {engine['config']}."]
    if not configured:
        return
    if not dig(configured, "runtimes", "nvidia"):
        why = "it has not started since the toolkit came" if toolkit["runtime"] else "the toolkit is not installed"
        fix = None
        if name == "k0s":
            why = "no file in /etc/k0s/containerd.d names one"
            fix = "Install the toolkit, and define the nvidia runtime in a file in /etc/k0s/containerd.d."
        yield finding("embedded-containerd", f"{name}'s own containerd has no nvidia runtime: {why}.", evidence, fix)
    elif configured["default_runtime"] != "nvidia":
        yield finding(
            "embedded-containerd",
            f"{name} has the nvidia runtime, but not as its default, so GPU pods need runtimeClassName: nvidia.",
            evidence,
            "Name the RuntimeClass in pods, or set nvidia_container_toolkit_default_runtime. Never edit the file.",
            "info",
        )
