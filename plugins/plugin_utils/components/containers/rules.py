# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Rules about container engines and NVIDIA's container toolkit."""

from collections.abc import Iterator
from typing import Any

from ....module_utils.components.containers import cdi
from ....module_utils.components.containers.config_text import dig, refusal
from ....module_utils.components.containers.facts import InstalledToolkit
from ....module_utils.components.containers.wants import EMBEDDED, Engines
from ....module_utils.core.findings import Finding, finding
from ....module_utils.core.versions import at_least
from ...core.catalog import Catalog
from ...core.node import Node
from ...core.settings import Settings
from ...planner.draft import Draft
from . import containerd_rules as containerd

Facts = dict[str, Any]


def findings(draft: Draft) -> Iterator[Finding]:
    node, settings, catalog = draft.node, draft.settings, draft.catalog
    facts = node.system.get("containers")
    if not facts:
        return
    engines = engines_of(node, settings)
    yield from _invalid_files(engines)
    if "containerd" in engines:
        in_cluster = "kubernetes" in node.schedulers and cri_engine(node)[0] == "containerd"
        yield from containerd.findings(engines["containerd"], facts["kubelet"], in_cluster)
    if not node.usable_gpus or node.driver.get("owner") in ("gpu-operator", "vgpu-host"):
        return
    if "docker" in engines:
        yield from _unregistered(engines["docker"], facts["toolkit"])
        yield from _lost_gpus(engines["docker"])
    for name in set(EMBEDDED) & set(engines):
        yield from containerd.embedded_findings(name, engines[name], facts["toolkit"])
    yield from _no_cgroups(engines, facts["toolkit"])
    yield from podman_before_cdi(engines, catalog)
    yield from cdi_faults(node, engines, catalog)
    yield from _vulnerable(facts["toolkit"], catalog)


def engines_of(node: Node, settings: Settings) -> Engines:
    """The node's engines, less those that the site has told us to leave alone."""
    engines = dig(node.system, "containers", "engines") or {}
    return {name: engine for name, engine in engines.items() if name not in settings["container_engine_ignore"]}


def cri_engine(node: Node) -> tuple[str | None, Facts]:
    """The engine that this node's kubelet uses or would use, and its facts."""
    engines = dig(node.system, "containers", "engines") or {}
    order = [
        *EMBEDDED,
        *["docker"] * bool(dig(node.system, "containers", "kubelet", "uses_docker")),
        "crio",
        "containerd",
    ]
    name = min((name for name in order if name in engines), key=lambda name: not engines[name]["active"], default=None)
    return name, engines.get(name, {})


def podman_before_cdi(engines: Engines, catalog: Catalog) -> Iterator[Finding]:
    version, first = dig(engines, "podman", "version"), catalog["cdi_readers"]["podman"]["0"]
    if version and not at_least(version, first):
        yield finding(
            "cdi-too-new",
            f"podman {version} cannot be given GPUs: it needs CDI, which came with {first}.",
            fix="Upgrade podman, or set container_engine_ignore: [podman] and use Docker or containerd.",
            severity="warning",
        )


def cdi_faults(node: Node, engines: Engines, catalog: Catalog) -> Iterator[Finding]:
    facts, readers = node.system["containers"], catalog["cdi_readers"]
    # With the driver down every spec looks stale, and the driver's own finding is the cause.
    if not node.driver["loaded_version"]:
        return
    reading = cdi.readers_on(engines, readers)
    if "podman" in reading and not facts["cdi"] and facts["toolkit"]["version"]:
        yield finding("cdi-missing", "podman is installed, but neither /etc/cdi nor /var/run/cdi describes the GPUs.")
    for spec in facts["cdi"] if reading else ():
        stale = _staleness(spec, node)
        if stale:
            yield finding("cdi-stale", f"{spec['path']} does not describe this node as it is now.", stale)
        too_old = cdi.too_old_for(spec["version"], engines, readers)
        if too_old:
            yield finding("cdi-too-new", f"{spec['path']} is CDI {spec['version']}, which an engine rejects.", too_old)


def _staleness(spec: Facts, node: Node) -> list[str]:
    library = node.driver["library_version"]
    if spec["driver"] and library and spec["driver"] != library:
        return [f"It is for driver {spec['driver']}, and the libraries are {library}."]
    lines = [f"{path} does not exist." for path in spec["missing"]] + spec.get("renumbered", [])
    named = {name for name in spec["devices"] if name.startswith(("GPU-", "MIG-"))}
    units = [unit for gpu in node.usable_gpus for unit in (gpu["mig_devices"] if gpu.get("mig_enabled") else [gpu])]
    present = {unit["uuid"] for unit in units}
    if named and dig(node.driver, "smi", "status") == "ok" and None not in present:
        parents = {gpu["uuid"] for gpu in node.gpus}
        lines += [f"{name} is gone." for name in sorted(named - present - parents)]
        lines += [f"{name} is not in it." for name in sorted(filter(None, present - named))]
    return lines


def _invalid_files(engines: Engines) -> Iterator[Finding]:
    for engine in engines.values():
        if engine.get("error"):
            yield refusal(engine["error"]).finding
        if engine.get("clashes"):
            yield finding(
                "engine-config-invalid",
                f"dockerd's flags and {engine['config']} both set {', '.join(engine['clashes'])}, so it cannot start.",
                fix="Keep each setting in one place. `systemctl cat docker` shows where the flags come from.",
            )


def _unregistered(docker: Facts, toolkit: InstalledToolkit) -> Iterator[Finding]:
    live, configured = docker["live"], docker["configured"]
    if not live or not configured or docker["clashes"]:
        return
    evidence = [f"docker info lists the runtimes {', '.join(sorted(live['runtimes']))}."]
    if "nvidia" in live["runtimes"]:
        entry = configured["runtimes"].get("nvidia")
        if entry and not entry["found"]:
            yield finding("runtime-not-registered", f"Docker's nvidia runtime is {entry['binary']}, which is missing.")
    elif docker["snap"]:
        fix = "Replace the snap with docker.io or docker-ce, then run site.yml."
        yield finding("runtime-not-registered", "Docker is the snap, which cannot use the toolkit.", evidence, fix)
    elif "nvidia" in configured["runtimes"]:
        message = f"{docker['config']} names the nvidia runtime, but Docker has not been restarted since."
        yield finding("runtime-not-registered", message, evidence)
    elif toolkit["hook"]:
        message = "Docker has no nvidia runtime, so containers get GPUs through --gpus alone."
        fix = "Nothing, if that is all you use. If --gpus fails, restart Docker: it looks for the toolkit as it starts."
        yield finding("runtime-not-registered", message, evidence, fix, "info")
    elif not (live.get("cdi") and toolkit["version"]):
        yield finding("runtime-not-registered", "NVIDIA's container toolkit is not installed.", evidence)


def _lost_gpus(docker: Facts) -> Iterator[Finding]:
    names = [container["name"] for container in docker["exposed"] if container["reloaded"]]
    if names:
        message = f"systemd has reloaded since {len(names)} container(s) got GPUs with --gpus; they may have lost them."
        yield finding("container-gpu-loss", message, names)


def _no_cgroups(engines: Engines, toolkit: InstalledToolkit) -> Iterator[Finding]:
    """podman takes GPUs through CDI, which the setting does not touch."""
    rootful = [name for name, engine in engines.items() if name != "podman" and engine["active"]]
    users = [name for name in rootful if name == "docker" or dig(engines[name], "configured", "runtimes", "nvidia")]
    if toolkit["no_cgroups"] and users:
        message = f"The toolkit has no-cgroups = true, so containers of {' and '.join(users)} cannot open the GPUs."
        yield finding("container-no-cgroups", message, ["/etc/nvidia-container-runtime/config.toml"])


def _vulnerable(toolkit: InstalledToolkit, catalog: Catalog) -> Iterator[Finding]:
    version = toolkit["version"]
    fixed_in = catalog["container_toolkit"]["fixed_in"]
    flaws = [
        f"{name} is fixed in {fixed}." for name, fixed in fixed_in.items() if not at_least(version or fixed, fixed)
    ]
    if flaws:
        yield finding("container-toolkit-vulnerable", f"The container toolkit {version} has known flaws.", flaws)
