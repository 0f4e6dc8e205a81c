# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans containers: the engines, NVIDIA's toolkit, each engine's settings, and the proofs."""

from typing import Any

from ....module_utils.components.containers import containerd
from ....module_utils.components.containers.config_text import dig, refusal
from ....module_utils.components.containers.wants import (
    EMBEDDED,
    NVIDIA_RUNTIME,
    Engines,
    Want,
    consent_needed,
    gpu_arguments,
    restart_risks,
    unmet,
)
from ....module_utils.core.findings import Finding, Problem
from ....module_utils.core.versions import at_least
from ....module_utils.sources.registry import parse_image
from ...core.purpose import READ_ONLY, Purpose
from ...kubernetes.topology import state
from ...planner.draft import Draft
from . import engines as container_engines
from . import handover
from . import toolkit as container_toolkit
from .containerd_rules import cgroup_correction, newer_imports
from .rules import cri_engine, podman_before_cdi
from .sections import CliEngine, ContainersPlan, CriEngine

# For any other purpose the plan describes what is installed, and changes nothing.
INSTALLING = (Purpose.SITE, Purpose.BUNDLE)
# These restart no engine, so their plans need no consent to.
RESTARTING_NOTHING = (*READ_ONLY, Purpose.UPGRADE, Purpose.BUNDLE)
# Docker's keys for what a want sets. dockerd does not start if one of them is a flag too.
DOCKER_KEYS = {"nvidia": "runtimes", "default_runtime": "default-runtime"}


def plan_containers(draft: Draft) -> None:
    if draft.purpose in INSTALLING:
        _plan_changes(draft)
    else:
        _describe(draft)


def mends(draft: Draft, fault: Finding) -> bool:
    plan: ContainersPlan | None = draft.plan["containers"]
    if not plan:
        return False
    if fault["id"].startswith("cdi-"):
        return bool(plan["cdi"] and plan["cdi"]["renew"]) or bool(draft.plan["upgrade"])
    engines = {step["engine"] for step in plan["configure"]}
    if fault["id"] == "runtime-not-registered":
        return "docker" in engines or bool(dig(plan, "toolkit", "installs"))
    return bool(engines & ({"containerd"} if fault["id"].startswith("containerd-") else set(EMBEDDED)))


def cli_engine(draft: Draft) -> CliEngine | None:
    """The engine that runs a plain container on this node once the plan is applied."""
    required = container_engines.required(draft) if draft.purpose in INSTALLING else []
    names = [name for name in required + container_engines.present(draft) if name in container_engines.WITH_CLI]
    return {"name": names[0], "gpu_arguments": gpu_arguments(names[0])} if names else None


def require_containerd(draft: Draft, **settings: str) -> None:
    """For later steps: sandbox_image, cni_bin_dir, cni_conf_dir or default_runtime."""
    plan = draft.plan["containers"]
    if plan and "containerd" in plan["wants"]:
        plan["wants"]["containerd"].update(settings)
        _plan_steps(draft)


def refuse_reload(draft: Draft, what: str) -> None:
    """For a step that makes systemd reload, which can cut running containers off from their GPUs."""
    facts = draft.node.system["containers"]
    exposed = [container["name"] for container in dig(facts, "engines", "docker", "exposed") or ()]
    # From 1.18.0 NVIDIA's runtime goes through CDI.
    if facts["kubelet"]["cgroup_driver"] == "systemd" and not at_least(facts["toolkit"]["version"] or "1.18", "1.18"):
        exposed += [f"pod {pod['uid']}" for pod in state(draft.node).get("gpu_pods", ()) if not pod["has_devices"]]
    if exposed and not _has_consent(draft):
        raise Problem(
            "engine-restart-needed",
            f"{what} reloads systemd, and that can take the GPUs from containers that got them from NVIDIA's hook.",
            exposed,
        )


def _describe(draft: Draft) -> None:
    facts = draft.node.system["containers"]
    names = container_engines.present(draft)
    engines = {name: facts["engines"][name] for name in names}
    usable = [name for name in names if facts["toolkit"]["version"] and _serves_gpus(draft, name, engines[name])]
    plan = _outline(draft, names, usable)
    if facts["toolkit"]["version"]:
        plan["toolkit"] = {"version": facts["toolkit"]["version"]}
        plan["cdi"] = {"readers": container_toolkit.readers_among(draft, engines), "renew": False}


def _serves_gpus(draft: Draft, name: str, engine: dict[str, Any]) -> bool:
    if name == "podman":
        return not any(podman_before_cdi({name: engine}, draft.catalog))
    return bool(engine["active"] and (name == "docker" or dig(engine, "configured", "runtimes", "nvidia")))


def _plan_changes(draft: Draft) -> None:
    facts, with_gpus = draft.node.system["containers"], not draft.node.is_control_plane_only
    required = container_engines.required(draft)
    names = list(dict.fromkeys(required + (container_engines.present(draft) if with_gpus else [])))
    # An engine that this run installs has no facts yet.
    engines = {name: facts["engines"].get(name, {}) for name in names}
    for name, engine in engines.items():
        if engine:
            _refuse_unusable(draft, name, engine)
    running = [name for name in names if name in required or engines[name]["active"]]
    plan = _outline(draft, names, running if with_gpus else [])
    plan["install"] = container_engines.plan_install(draft, required)
    plan["start"] = [name for name in required if name not in ("podman", *EMBEDDED) and not engines[name].get("active")]
    for name in set(plan["start"]) - set(plan["install"]["engines"]):
        draft.will(f"start {name}")
    plan["wants"] = {name: _want(draft, name, engines[name]) for name in names if name not in ("podman", "k0s")}
    plan["toolkit"] = container_toolkit.plan_toolkit(draft) if with_gpus else None
    handover.arrange(draft, plan)
    installs = bool(plan["install"]["engines"] or dig(plan, "toolkit", "installs"))
    if installs:
        refuse_reload(draft, "Installing packages for containers")
    _plan_steps(draft)
    if with_gpus:
        plan["cdi"] = container_toolkit.plan_cdi(draft, engines, arriving=installs or bool(plan["configure"]))


def _outline(draft: Draft, names: list[str], provable: list[str]) -> ContainersPlan:
    name, engine = cri_engine(draft.node)
    if container_engines.builds_cluster(draft):
        name, engine = "containerd", dig(draft.node.system, "containers", "engines", "containerd") or {}
    cri: CriEngine = {
        "engine": name,
        "socket": engine.get("socket", containerd.SOCKET),
        "version": engine.get("version"),
    }
    # CRI-O, k3s and RKE2 run only pods, so the pod proof is theirs.
    proved = [name for name in provable if name in ("docker", "podman", "containerd")]
    image = draft.settings["nvidia_container_toolkit_proof_image"]
    parse_image(image)
    plan: ContainersPlan = {
        "engine": next(iter(names), None),
        "engines": names,
        "cli": cli_engine(draft),
        "cri": cri if name in names else None,
        "install": {"engines": [], "repository": None, "packages": []},
        "start": [],
        "wants": {},
        "configure": [],
        "toolkit": None,
        "cdi": None,
        "proof": {"image": draft.need_image(image) if proved else image, "engines": proved},
    }
    draft.plan["containers"] = plan
    return plan


def _runtime(engine: dict[str, Any]) -> str:
    """An nvidia runtime that works is kept, wherever its binary is."""
    entry = dig(engine, "configured", "runtimes", "nvidia") or {}
    usable = entry.get("found") or entry.get("binary") == "nvidia-container-runtime"
    return str(entry["binary"]) if usable else NVIDIA_RUNTIME


def _want(draft: Draft, name: str, engine: dict[str, Any]) -> Want:
    want: Want = {}
    if not draft.node.is_control_plane_only:
        want["nvidia"] = _runtime(engine)
        if draft.settings["nvidia_container_toolkit_default_runtime"]:
            want["default_runtime"] = "nvidia"
    if name == "docker":
        want["cdi"] = True
    if name == "containerd":
        want.update(cri=True, systemd_cgroup=_cgroups(draft, engine, "nvidia" in want))
    return want


def _cgroups(draft: Draft, engine: dict[str, Any], with_nvidia: bool) -> dict[str, bool]:
    """Changing runc's cgroup driver under running pods would break them, so only a new member gets that."""
    if container_engines.builds_cluster(draft) and "kubernetes" not in draft.node.schedulers:
        default = dig(engine, "configured", "default_runtime")
        return dict.fromkeys([default if default == "crun" else "runc"] + ["nvidia"] * with_nvidia, True)
    kubelet = draft.node.system["containers"]["kubelet"]
    right = cgroup_correction(engine, kubelet) if engine.get("configured") else None
    return {} if right is None else {"nvidia": right}


def _plan_steps(draft: Draft) -> None:
    plan, facts = draft.plan["containers"], draft.node.system["containers"]
    engines: Engines = facts["engines"]
    plan["configure"] = []
    for name, want in plan["wants"].items():
        engine = engines.get(name)
        # Docker looks for NVIDIA's hook, which --gpus needs, only when it starts.
        restart = name == "docker" and not facts["toolkit"]["hook"]
        has_all = engine and not unmet(engine["configured"], want) and not unmet(engine["live"], want)
        if has_all and not restart:
            continue
        risks = restart_risks(name, engines) if engine else []
        if risks and not _has_consent(draft):
            raise consent_needed(name, risks)
        if engine and name == "docker":
            _refuse_flags(engine, want)
        plan["configure"].append({"engine": name, "want": dict(want), "restart": restart})
        draft.will(f"configure {name}")


def _has_consent(draft: Draft) -> bool:
    return draft.settings["container_engine_allow_restart"] or draft.purpose in RESTARTING_NOTHING


def _refuse_unusable(draft: Draft, name: str, engine: dict[str, Any]) -> None:
    if engine.get("snap"):
        fix = "Replace the snap with docker.io or docker-ce, or set container_engine_ignore: [docker]."
        raise Problem("engine-unusable", "Docker is the snap, which cannot use NVIDIA's toolkit.", fix=fix)
    if engine.get("error"):
        raise refusal(engine["error"])
    for item in [*podman_before_cdi({name: engine}, draft.catalog), *newer_imports(engine.get("files", []))]:
        raise Problem(item["id"], item["message"], fix=item["fix"])


def _refuse_flags(engine: dict[str, Any], want: Want) -> None:
    for setting, key in DOCKER_KEYS.items():
        if key in engine["flags"] and setting in want and unmet(engine["configured"], {setting: want[setting]}):
            raise Problem(
                "engine-config-invalid",
                f"dockerd gets {key} as a flag, and would not start with that key in {engine['config']} too.",
                fix="Move the flag into that file. `systemctl cat docker` shows where it comes from.",
            )
