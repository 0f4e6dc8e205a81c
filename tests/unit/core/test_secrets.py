"""No secret of any setting reaches a plan, a finding or a node's file, and a module still gets it."""

import json

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import finding, redact
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core import secrets, settings
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.replan import replan, replanned_record
from unit.fake_node import node_of
from unit.planning import errors, planned

SECRET = "s3cr3tvalue"
ENVIRONMENT = {"name": "tf", "tensorflow": "2.9"}
SIGNED = {"files": {"x86_64": {"url": f"https://files.example.org/cuda.run?sig={SECRET}"}}}
TRAINING = {"gpufleet_components": ["cuda", "tensorflow"], "gpufleet_environments": [ENVIRONMENT]}
CASES = {
    "a signed link": {"cuda_version": "12.9.1", "gpufleet_catalog": {"cuda": {"12.9.1": SIGNED}}},
    "a package's login": TRAINING
    | {"gpufleet_environments": [ENVIRONMENT | {"packages": [f"x @ git+https://me:{SECRET}@git.example.org/x"]}]},
    "a build's variable": TRAINING
    | {
        "gpufleet_components": ["cuda", "horovod"],
        "horovod_compiler": "/usr/bin/gcc-10",
        "horovod_build_variables": {"LICENCE": SECRET},
    },
    "a flag": {"gpufleet_components": ["openmpi"], "openmpi_configure_flags": [f"--with-site-token={SECRET}"]},
    "kubeadm's own settings": {
        "gpufleet_components": ["kubernetes"],
        "kubernetes_version": "1.34",
        "kubernetes_kubeadm_patches": {"kubeletconfiguration": {"providerID": SECRET}},
    },
}


@pytest.mark.parametrize("case", CASES)
def test_a_plan_holds_a_stand_in_that_only_the_runs_vault_can_turn_back(tmp_path, case):
    draft = planned(node_of(groups=("gpu_nodes", "kubernetes_control_plane"), driver="580.196.07"), **CASES[case])
    assert SECRET in json.dumps(draft.plan), errors(draft)
    hidden = secrets.hidden(draft.plan, draft.settings, secrets.Vault(str(tmp_path)).stand_in)
    assert SECRET not in json.dumps(hidden)
    vault = secrets.Vault(str(tmp_path))
    assert json.dumps(vault.reveal(hidden)) == json.dumps(draft.plan)
    assert SECRET not in json.dumps(vault.conceal({"plan": draft.plan, "msg": f"It said: {list(vault.revealed)}"}))


@pytest.mark.parametrize("case", CASES)
def test_an_offline_plan_saves_none_either(case):
    assert SECRET not in json.dumps(replanned_record(simulated.record(), CASES[case], "site", None))


def test_a_variable_is_saved_only_if_it_is_listed_or_cannot_hold_text(monkeypatch):
    assert set(secrets.SAVED) <= set(settings.specs())
    monkeypatch.setitem(settings.specs(), "gpufleet_new", {"type": "str"})
    shown = secrets.without_secrets(ALL.read_settings({"gpufleet_new": SECRET, "cuda_version": "12.9"}))
    assert (shown["gpufleet_new"], shown["cuda_version"]) == (secrets.NOT_SAVED, "12.9")


def test_planning_again_says_which_variables_were_not_saved():
    record = simulated.record(variables={"horovod_build_variables": {"A": SECRET}})
    assert "horovod_build_variables" in replan(record, {}).findings[-1]["message"]


@pytest.mark.parametrize(
    "text",
    [f"GET https://h/x.run?token={SECRET} gave 403.", f"https://h/?a=1&sig={SECRET}", f"bad path '/x?k={SECRET}'"],
)
def test_a_finding_loses_the_query_of_a_link(text):
    assert SECRET not in json.dumps(finding("download-failed", text, [text], text))


def test_a_question_about_a_path_stays():
    assert redact("Is /dev/nvidia0 there? No. And /dev/nvidia1?") == "Is /dev/nvidia0 there? No. And /dev/nvidia1?"
