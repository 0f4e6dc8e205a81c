"""What a release promises stays, and generated files are current."""

import json
import runpy
from pathlib import Path

import simulated_fleet as simulated
import yaml
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.collection import ROOT
from unit.fake_node import facts_of

HERE = Path(__file__).parent


def test_every_released_promise_still_holds_and_every_new_one_is_listed():
    released = set((HERE / "interface.txt").read_text().splitlines())
    current = set(runpy.run_path(str(ROOT / "tools/public_interface.py"))["promises"]())
    assert released - current == set(), "a released name, default or choice is gone"
    assert current - released == set(), "run make generated"


def test_the_promised_facts_are_there():
    facts = facts_of(gpus=["H100"], driver="580.178.04", cuda="12.9.1")
    promised = [
        (facts["nvidia_gpus"][0], "pci_address pci_id name architecture compute_capability bound_driver uuid"),
        (facts["nvidia_gpus"][0], "memory_mib mig_devices"),
        (facts["nvidia_driver"], "loaded_version on_disk_version library_version flavor install_method max_cuda"),
        (facts["nvidia_driver"], "dkms xids"),
        (facts["cuda"], "toolkits default cudnn nccl"),
        (facts["cuda"]["toolkits"][0], "path version"),
        (facts["gpu_node"], "kernel containers mpi"),
        (facts["gpu_node"]["kernel"], "release compiler compiler_version headers secure_boot"),
    ]
    for fact, keys in promised:
        assert set(keys.split()) <= set(fact)


def test_every_fact_key_of_the_first_release_is_still_there():
    released = json.loads((HERE / "format_1/reports/nodes/working.json").read_text())["facts"]
    now = simulated.facts()
    for fact in ("gpu_node", "nvidia_driver", "cuda"):
        assert set(released[fact]) <= set(now[fact])
    assert set(released["nvidia_gpus"][0]) <= set(now["nvidia_gpus"][0])
    for part in ("kernel", "os", "containers"):
        assert set(released["gpu_node"][part]) <= set(now["gpu_node"][part])


def test_every_role_that_needs_a_plan_starts_by_making_its_own():
    unplanned = set()
    for role in (ROOT / "roles").iterdir():
        first = yaml.safe_load((role / "tasks/main.yml").read_text())[0]
        if first.get("ansible.builtin.include_role", {}).get("name") != "gpufleet.stack.preflight":
            unplanned.add(role.name)
    assert unplanned == {"preflight", "report", "bundle", "support", "acceptance"}


def test_the_changelog_and_the_execution_environment_name_this_version():
    version = yaml.safe_load((ROOT / "galaxy.yml").read_text())["version"]
    assert f"\n## {version}\n" in (ROOT / "CHANGELOG.md").read_text()
    assert f"gpufleet-stack-{version}.tar.gz" in (ROOT / "execution-environment.yml").read_text()


def test_each_roles_defaults_are_those_of_its_specs():
    defaults_text = runpy.run_path(str(ROOT / "tools/role_defaults.py"))["defaults_text"]
    for role in (ROOT / "roles").iterdir():
        assert (role / "defaults/main.yml").read_text() == defaults_text(role), f"{role.name}: run make generated"


def test_a_module_is_internal_unless_the_manual_shows_it():
    public = {
        line.split()[1] for line in (HERE / "interface.txt").read_text().splitlines() if line.startswith("modules ")
    }
    manual = "".join(
        path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")] if path.stem != "architecture"
    )
    for path in ROOT.glob("plugins/modules/*.py"):
        labels = ["short_description: (Internal) " in path.read_text(), "common.internal" in path.read_text()]
        assert labels == [path.stem not in public] * 2, path.stem
        assert path.stem in manual if path.stem in public else f"gpufleet.stack.{path.stem}:" not in manual, path.stem
