"""Adopting: the variables keep a node as it is, and the operator's own files lose nothing."""

import pytest
import simulated_fleet as simulated
import yaml
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.node import Node
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows import adopt
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.inventory_update import InventoryUpdate
from unit.fake_node import facts_of

SEEN = {"nvidia_driver_version": "440.64.00", "cuda_version": "12.10"}
FLEET_WIDE = {
    "nvidia_driver_version": "580",
    "cuda_version": "12.9",
    "gpufleet_components": ["driver", "cuda", "containers"],
}


@pytest.mark.parametrize(
    "state",
    [
        {"driver": "535.161.07", "cuda": "12.2.2"},
        {"driver": "440.64.00", "cuda": "10.2.89"},
        {"driver": "550.163.01", "method": "package"},
        {"driver": "570.1.02", "gpus": ["H100"], "flavor": "proprietary", "cuda": "12.4.1"},
    ],
    ids=lambda state: state["driver"],
)
def test_site_changes_nothing_with_adopted_variables(tmp_path, state):
    seen = facts_of(**state)
    unadopted = simulated.run_of("a", seen, "site", FLEET_WIDE)
    assert (unadopted["plan"]["driver"] or {}).get("version") != state["driver"]
    adopt.write(tmp_path, "a", adopt.variables_of(Node.from_facts("a", seen), ALL.read_settings(FLEET_WIDE)))
    run = simulated.run_of("a", seen, "site", {**FLEET_WIDE, **yaml.safe_load((tmp_path / "a.yml").read_text())})
    assert [item for item in run["findings"] if item["severity"] == "error"] == []
    assert (run["plan"]["driver"]["version"], run["plan"]["changes"]) == (state["driver"], [])


def test_a_broken_node_is_adopted_at_the_version_that_is_installed():
    seen = simulated.facts()
    seen["nvidia_driver"]["loaded_version"] = simulated.OLDER_DRIVER
    assert (
        adopt.variables_of(Node.from_facts("a", seen), ALL.read_settings({}))["nvidia_driver_version"]
        == simulated.DRIVER
    )


@pytest.mark.parametrize(
    "theirs",
    [
        "",
        "---\n",
        "\ufeff",
        "# mine\nrack: 4",
        "\ufeffrack: 4\r\n",
        "key: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  6162\n",
    ],
    ids=repr,
)
@pytest.mark.parametrize("name", ["a", "a.yaml"])
def test_lines_are_added_to_the_hosts_own_file_once(tmp_path, name, theirs):
    path = tmp_path / name
    path.write_bytes(theirs.encode())
    path.chmod(0o600)
    adopt.write(tmp_path, "a", {"nvidia_driver_version": "1.0"})
    assert adopt.write(tmp_path, "a", SEEN) == []
    assert path.read_bytes().startswith(theirs.encode()) and path.read_text().count("nvidia_driver_version") == 1
    assert SEEN.items() <= yaml.load(path.read_bytes(), yaml.BaseLoader).items()
    assert (list(tmp_path.iterdir()), path.stat().st_mode & 0o777) == ([path], 0o600)
    inode = path.stat().st_ino
    adopt.write(tmp_path, "a", SEEN)
    assert path.stat().st_ino == inode


def test_a_hosts_folder_gets_a_file_and_its_own_variables_win(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/cuda.yml").write_text("cuda_version: '11.8'\n")
    (tmp_path / "a/vault.yml").write_text("$ANSIBLE_VAULT;1.1;AES256\n6162\n")
    assert adopt.write(tmp_path, "a", SEEN) == ["cuda_version"]
    assert yaml.safe_load((tmp_path / "a/gpufleet.yml").read_text()) == {"nvidia_driver_version": "440.64.00"}


@pytest.mark.parametrize(
    "theirs", ["$ANSIBLE_VAULT;1.1;AES256\n6162\n", '{"rack": 4}', "rack: 4\n...\n", "a: [", "- x"]
)
def test_a_file_that_cannot_take_lines_is_refused_untouched(tmp_path, theirs):
    (tmp_path / "a.yml").write_text(theirs)
    with pytest.raises(Problem, match="a.yml"):
        adopt.write(tmp_path, "a", SEEN)
    assert (tmp_path / "a.yml").read_text() == theirs


def test_a_nodes_text_never_becomes_a_template_or_a_key(tmp_path):
    adopt.write(tmp_path, "a", {"cuda_version": '{{ 7 * 7 }}"\nrack: 1'})
    [(_key, value)] = yaml.compose((tmp_path / "a.yml").read_text()).value
    assert (value.tag, value.value) == ("!unsafe", '{{ 7 * 7 }}"\nrack: 1')


def test_host_vars_belong_to_the_inventory_that_was_named(tmp_path):
    (tmp_path / "east").mkdir()
    (tmp_path / "east/hosts").touch()
    variables = {"inventory_file": str(tmp_path / "east/hosts")}
    for source, expected in ((tmp_path, tmp_path), (tmp_path / "east/hosts", tmp_path / "east")):
        assert adopt.default_folder(dict(variables, ansible_inventory_sources=[str(source)])) == expected / "host_vars"


@pytest.mark.parametrize("name, given", [("../a", True), ("a", False)])
def test_a_node_that_cannot_be_adopted_fails_with_the_lines_to_add(tmp_path, name, given):
    variables = {"gpufleet_adopt": True, "gpufleet_adopt_dir": str(tmp_path / "vars") if given else None}
    [item] = InventoryUpdate({name: {}}).note(simulated.record(name, variables=variables))["findings"]
    assert (item["id"], item["severity"]) == ("adopt-refused", "error")
    assert f'nvidia_driver_version: "{simulated.DRIVER}"' in item["evidence"]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "purpose, asked, check_mode", [("doctor", False, False), ("site", True, False), ("doctor", True, True)]
)
def test_nothing_is_adopted_unless_doctor_is_asked(tmp_path, purpose, asked, check_mode):
    record = simulated.record("a", None, purpose, {"gpufleet_adopt": asked, "gpufleet_adopt_dir": str(tmp_path)})
    InventoryUpdate({"a": {}}).note(dict(record, check_mode=check_mode))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("how", ["symlink_to", "hardlink_to"])
def test_a_file_that_other_hosts_may_share_is_refused(tmp_path, how):
    (tmp_path / "rack.yml").write_text("rack: 7\n")
    getattr(tmp_path / "a.yml", how)(tmp_path / "rack.yml")
    with pytest.raises(Problem, match="other hosts may read it"):
        adopt.write(tmp_path, "a", SEEN)
    assert (tmp_path / "rack.yml").read_text() == "rack: 7\n"


@pytest.mark.parametrize("edit", [('"440.64.00"', '"450.80.02"'), ("# END", "mine: 1\n# END")])
def test_our_lines_are_the_operators_once_they_are_edited(tmp_path, edit):
    adopt.write(tmp_path, "a", SEEN)
    edited = (tmp_path / "a.yml").read_text().replace(*edit)
    (tmp_path / "a.yml").write_text(edited)
    assert adopt.write(tmp_path, "a", SEEN) == list(SEEN)
    assert (tmp_path / "a.yml").read_text() == edited


def test_the_lines_of_release_1_0_are_renewed_only_while_they_match_the_node(tmp_path):
    stored = "\n".join(["# BEGIN gpufleet: as doctor found the node.", *adopt.lines_of(SEEN), "# END gpufleet", ""])
    (tmp_path / "a.yml").write_text(stored)
    assert adopt.write(tmp_path, "a", SEEN | {"cuda_version": "13.0"}) == list(SEEN)
    assert adopt.write(tmp_path, "a", SEEN) == adopt.write(tmp_path, "a", SEEN | {"cuda_version": "13.0"}) == []
    assert yaml.safe_load((tmp_path / "a.yml").read_text())["cuda_version"] == "13.0"
