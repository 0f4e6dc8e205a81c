# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans a node's way into a kubeadm cluster."""

import re
from typing import Any, cast

from ....module_utils.components.kubernetes.facts import FLANNEL_PORT
from ....module_utils.core.findings import Problem, finding
from ....module_utils.core.versions import at_least, belongs_to, leading, version_key
from ....module_utils.sources.registry import parse_image
from ...core.inventory import CONTROL_PLANE
from ...core.settings import version_text
from ...kubernetes.topology import control_plane, node_name, state
from ...planner.draft import Draft
from ...planner.parts import Repository
from ..containers import plan as containers
from ..driver import kernel_packages
from . import checks, kubeadm_config
from .sections import MemberPlan

PACKAGES = ("kubeadm", "kubectl", "kubelet")
CNI_BINARIES = "/opt/cni/bin"
# CNI files that come with an engine, for its plain containers. They sort after a pod network's.
ENGINE_NETWORKS = re.compile(r"podman|crio|nerdctl|loopback")
OUR_SOURCE = re.compile(r"/gpufleet-kubernetes\.(sources|repo)$")
PROGRAMS_MIB, IMAGES_MIB = 400, 1000
OWN_SOURCES = ("gpufleet_bundle", "gpufleet_download_on_controller", "gpufleet_mirror", "gpufleet_proxy")


def plan_kubernetes(draft: Draft) -> None:
    if draft.settings["gpufleet_kubeconfig"]:
        return
    draft.plan["kubernetes"] = section = plan_member(draft)
    if section["step"]:
        containers.refuse_reload(draft, "kubeadm")
        pause = kubeadm_config.pause_image(draft.settings, _release(draft, section["version"]))
        containers.require_containerd(draft, sandbox_image=pause, cni_bin_dir=CNI_BINARIES)


def plan_member(draft: Draft) -> MemberPlan:
    """`step` is the kubeadm command that is still to run. A member that someone else set up is left as it is."""
    node, facts = draft.node, state(draft.node)
    checks.check_cluster_settings(draft.settings)
    role, ours = _role(draft), node.is_ours("kubernetes")
    _refuse_other_cluster(draft, role, ours)
    unfinished = not facts.get("distribution") or (ours and role == "first" and not facts["finalized"])
    section: MemberPlan = {
        "version": _version(draft),
        "role": role,
        "node_name": node_name(node, draft.settings),
        "step": ("init" if role == "first" else "join") if unfinished else None,
        "managed": ours or unfinished,
        "repository": None,
        "packages": [],
        "kernel_packages": [],
        "preload": [],
        "network": {"kind": None, "manifest": None},
    }
    if section["managed"]:
        _plan_packages(draft, section)
        _plan_network(draft, section)
        if not facts.get("kernel_ready"):
            draft.will("set the kernel up for pods")
            if draft.plan["platform"].get("br_netfilter_is_extra"):
                section["kernel_packages"] = draft.may_need_packages([kernel_packages.extra_modules(draft)])
    if unfinished:
        _plan_kubeadm(draft, section)
    return section


def control_plane_hosts(draft: Draft) -> list[str]:
    """Saved facts are planned without an inventory; the node's own groups then say what it is."""
    if draft.inventory:
        return control_plane(draft.inventory)
    return [draft.node.name if CONTROL_PLANE in draft.node.groups else CONTROL_PLANE]


def _role(draft: Draft) -> str:
    hosts = control_plane_hosts(draft)
    if not hosts:
        raise Problem("kubernetes-no-control-plane", f"The inventory has several hosts but none in {CONTROL_PLANE}.")
    if len(hosts) > 1 and not draft.settings["kubernetes_api_endpoint"] and not state(draft.node).get("distribution"):
        raise Problem(
            "setting-invalid",
            f"{CONTROL_PLANE} has {len(hosts)} hosts, and kubernetes_api_endpoint is not set.",
            fix="Set it to the name or address of a load balancer in front of those hosts.",
        )
    return "first" if draft.node.name == hosts[0] else "control_plane" if draft.node.name in hosts else "worker"


def _refuse_other_cluster(draft: Draft, role: str, ours: bool) -> None:
    facts = state(draft.node)
    distribution = facts.get("distribution")
    # The packaged kubelet runs before it has joined anything; any other belongs to some cluster.
    if not distribution and "kubernetes" in draft.node.schedulers and "kubelet" not in draft.node.packages:
        distribution = "other"
    if distribution not in (None, "kubeadm"):
        raise Problem(
            "kubernetes-other-cluster",
            "The node is a member of a cluster that kubeadm did not build.",
            [f"Distribution: {distribution}"],
            "Set gpufleet_kubeconfig to that cluster's kubeconfig.",
        )
    if distribution and role != "worker" and not facts["control_plane"]:
        raise Problem("kubernetes-other-cluster", "The node should be a control plane, but is a cluster's worker.")
    if not distribution and facts.get("leftovers") and not ours:
        raise Problem("kubernetes-other-cluster", "The node holds files of an earlier cluster.", facts["leftovers"])


def _version(draft: Draft) -> str:
    """A member keeps its version. `auto` is what is installed, else the default; a node that joins asks later."""
    releases = draft.catalog["kubernetes"]
    asked = version_text("kubernetes_version", draft.settings["kubernetes_version"], releases).removeprefix("v")
    installed = leading(draft.node.packages.get("kubelet", "").split(":")[-1], 3)
    if state(draft.node).get("distribution"):
        if asked != "auto" and installed and not belongs_to(installed, asked):
            raise Problem("kubernetes-version", f"The node is a member at {installed}, and {asked} is asked for.")
        return installed
    default = max((minor for minor in releases if releases[minor].get("default")), key=version_key)
    if leading(installed, 2) in releases and (asked == "auto" or belongs_to(installed, asked)):
        return installed
    asked = default if asked == "auto" else asked
    patch = _release(draft, asked)["patch"]
    return asked if len(version_key(asked)) == 3 else str(patch)


def _release(draft: Draft, version: str) -> dict[str, Any]:
    release = draft.catalog.entry("kubernetes", leading(version, 2))
    if not release or version != leading(version, 3):
        known = ", ".join(draft.catalog.versions("kubernetes"))
        raise Problem("version-unknown", f"Kubernetes {version} is not in the catalog.", [f"Known: {known}"])
    return release


def _plan_packages(draft: Draft, section: MemberPlan) -> None:
    if not section["version"]:
        return
    names = [f"{name}={section['version']}" for name in PACKAGES]
    # kubeadm is ahead of the kubelet while an operator upgrades a member, so a member's packages are only held.
    missing = draft.need_packages(names) if section["step"] else []
    # A member that has our repository keeps it in the plan, so that its key is renewed when it expires.
    if missing or any(map(OUR_SOURCE.search, draft.node.ours("kubernetes", "files"))):
        section["repository"] = _repository(draft, section["version"])
    if missing:
        draft.need_repository(_repository(draft, section["version"]))
        draft.need_space("/usr", PROGRAMS_MIB)
        draft.will(f"install Kubernetes {section['version']}")
    if missing or not set(PACKAGES) <= set(draft.node.system.get("held_packages") or ()):
        section["packages"] = names if section["step"] else list(PACKAGES)
        draft.will("hold the Kubernetes packages")


def _repository(draft: Draft, version: str) -> Repository:
    source = draft.catalog.entry("kubernetes_repositories", draft.plan["platform"]["family"])
    minors = {"minor": leading(version, 2), "newest": draft.catalog.versions("kubernetes")[0]}
    repository = {key: value.format(**minors) if key.endswith("url") else value for key, value in source.items()}
    return cast(Repository, dict(repository, name="kubernetes"))


def _plan_network(draft: Draft, section: MemberPlan) -> None:
    """A node that has a pod network keeps it: changing one cuts off the pods that run."""
    kind = draft.settings["kubernetes_pod_network"]
    networks = state(draft.node)["networks"]
    if kind == "none" or not all(ENGINE_NETWORKS.search(path) for path in networks):
        return
    if networks:
        draft.findings.append(
            finding("kubernetes-engine-network", "An engine's own network may serve the first pods.", networks)
        )
    section["network"]["kind"] = kind
    draft.will(f"set up the {kind} pod network")
    if kind == "flannel":
        if (
            section["step"]
            and FLANNEL_PORT in state(draft.node).get("taken_ports", ())
            and not draft.node.is_ours("kubernetes")
        ):
            fix = "Move that program to another port, or choose another kubernetes_pod_network."
            raise Problem("kubernetes-pod-network", f"flannel needs TCP port {FLANNEL_PORT}, which is taken.", fix=fix)
        version = draft.catalog.versions("flannel")[0]
        section["preload"] += need_images(draft, draft.catalog.entry("flannel", version)["images"])
        if section["role"] == "first":
            section["network"]["manifest"] = draft.need_file("flannel", version)


def _plan_kubeadm(draft: Draft, section: MemberPlan) -> None:
    settings, facts, name = draft.settings, state(draft.node), section["node_name"]
    version, is_control_plane = section["version"], section["role"] != "worker"
    release, runs_jobs = _release(draft, version), not draft.node.is_control_plane_only
    checks.check_node_name(name)
    if facts.get("cgroup_version") == 1 and not release.get("cgroup_v1"):
        raise Problem("kubernetes-cgroup-v1", f"The node runs cgroup v1, and Kubernetes {version} needs v2.")
    engine = draft.plan["containers"]["cri"] or {}
    if engine.get("version") and not at_least(engine["version"], release.get("containerd", "0")):
        message = f"Kubernetes {version} wants containerd {release['containerd']} or later, not {engine['version']}."
        draft.findings.append(finding("kubernetes-old-containerd", message))
    if facts.get("firewall"):
        draft.findings.append(finding("kubernetes-firewall", f"{facts['firewall']} is on, and is left as it is."))
    if section["step"] == "init":
        section["documents"] = kubeadm_config.init_documents(settings, name, version, runs_jobs)
    else:
        section["documents"] = kubeadm_config.join_documents(settings, name, is_control_plane, runs_jobs)
    section.update({"patches": kubeadm_config.patches(settings), "resume": bool(facts.get("leftovers"))})
    section["preload"] += need_images(draft, kubeadm_config.images(settings, version, release, is_control_plane))
    draft.need_space("/var/lib", IMAGES_MIB)
    draft.will("build the cluster" if section["step"] == "init" else "join the cluster")


def need_images(draft: Draft, references: list[str]) -> list[str]:
    """Those to load beforehand. Where a node can reach registries, the kubelet pulls with the site's own settings."""
    for reference in references:
        parse_image(reference)
        draft.need_image(reference)
    engine = (draft.plan["containers"]["cri"] or {}).get("engine")
    return references if engine == "containerd" and any(draft.settings[name] for name in OWN_SOURCES) else []
