"""What goes into a bundle, how a plan is checked against one, and what `uninstall` agrees to."""

import dataclasses
import hashlib
import json
import tarfile

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.bundle import controller_files
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.bundle.needs import Needs
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.bundle.writer import Writer
from unit.fake_node import facts_of, node_of
from unit.planning import accepted, errors, planned, refused

ROCKY = ("rocky", "9.4", "")


def needs_of(variables=None, **nodes):
    needs = Needs()
    for name, options in nodes.items():
        saved = {"gpufleet_components": ["driver"]}
        record = {"name": name, "facts": facts_of(**options), "groups": ["gpu_nodes"], "settings": saved}
        needs.add_node(record, variables or {}, None)
    return needs


def test_an_upgrade_within_a_branch_brings_the_driver_to_roll_back_to():
    needs = needs_of({"nvidia_driver_version": "580"}, a={"driver": "580.178.04"})
    assert sorted(item["name"] for item in needs.artifacts) == [
        "NVIDIA-Linux-x86_64-580.178.04.run",
        "NVIDIA-Linux-x86_64-580.196.11.run",
    ]


def test_a_driver_that_the_catalog_lacks_is_a_warning():
    (warning,) = needs_of(a={"driver": "580.1.01"}).findings
    assert warning["severity"] == "warning" and "580.1.01 to roll back to" in warning["message"]


def test_each_platform_has_its_own_order():
    needs = needs_of(a={"headers": False}, b={"headers": False}, c={"os_release": ROCKY, "headers": False})
    assert list(needs.orders) == ["debian-12-x86_64", "rocky-9-x86_64"]
    (group,) = needs.orders["debian-12-x86_64"]["groups"]
    assert "linux-headers-6.1.0-26-amd64" in group["names"]


def test_a_plan_that_is_refused_makes_no_bundle():
    needs = needs_of({"nvidia_driver_version": "620"}, old={"gpus": ["V100"]})
    assert [(item["severity"], item["message"][:4]) for item in needs.findings] == [("error", "old:")]


@pytest.fixture
def made(web, tmp_path):
    """A bundle with one node's driver; returns the variables that use it."""
    web.routes["/driver.run"] = b"driver"
    url = web.url.replace("//", "//me:secret@") + "/driver.run?token=secret"
    file = {"url": url, "sha256": hashlib.sha256(b"driver").hexdigest()}
    variables = {
        "gpufleet_components": ["driver"],
        "nvidia_driver_version": "580.196.11",
        "gpufleet_catalog": {"drivers": {"580.196.11": {"files": {"x86_64": file}}}},
        "gpufleet_bundle": str(tmp_path / "bundle"),
        "bundle_controller": False,
    }
    assert make(variables)["changed"]
    return variables


def make(variables):
    needs, writer = needs_of(variables, a={}), Writer(ALL.read_settings(variables))
    writer.open()
    return writer.complete(needs, {key: order["groups"][0]["names"] for key, order in needs.orders.items()})


def test_a_bundle_serves_its_plan_and_holds_no_password(made, tmp_path):
    accepted(node_of(), **made)
    assert "secret" not in (tmp_path / "bundle/manifest.json").read_text()


def test_making_it_again_downloads_nothing_and_drops_only_its_own_files(made, web, tmp_path):
    bundle = tmp_path / "bundle"
    manifest = json.loads((bundle / "manifest.json").read_text())
    for name in ("files/unneeded", "files/edited", "files/notes"):
        (bundle / name).write_text("edited" if "edited" in name else "")
    empty = {"sha256": hashlib.sha256(b"").hexdigest(), "size": 0}
    manifest["files"].update({"files/unneeded": empty, "files/edited": empty})
    (bundle / "manifest.json").write_text(json.dumps(manifest))
    make(made)
    assert sorted(path.name for path in (bundle / "files").iterdir() if path.is_file()) == ["edited", "notes"]
    assert not make(made)["changed"] and len(web.requests) == 1


def test_a_folder_with_other_files_is_not_used(tmp_path):
    (tmp_path / "notes").write_text("")
    with pytest.raises(Problem, match="not a usable bundle"):
        Writer(ALL.read_settings({"gpufleet_bundle": str(tmp_path)})).open()


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1}', '{"format": 2}'])
def test_an_unusable_manifest_is_refused(made, tmp_path, text):
    (tmp_path / "bundle/manifest.json").write_text(text)
    refused(node_of(), "bundle-unusable", **made)


def test_a_manifest_saved_on_windows_serves(made, tmp_path):
    path = tmp_path / "bundle/manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()), indent=1), encoding="utf-8-sig", newline="\r\n")
    accepted(node_of(), **made)


def installed(*components, **system):
    node = node_of(driver="580.196.11")
    return dataclasses.replace(node, system={**node.system, "ledger": {name: {} for name in components}, **system})


def uninstalled(node, **variables):
    return planned(node, "uninstall", **{"gpufleet_allow_uninstall": True, **variables})


def test_uninstall_takes_the_wanted_components_last_first_and_never_the_kernel():
    draft = uninstalled(installed("kernel", "driver", "cuda", "containers"))
    assert draft.plan["uninstall"]["components"] == ["cuda", "driver"] and errors(draft) == {}


@pytest.mark.parametrize(
    ("system", "components", "kinds"),
    [
        ({"schedulers": ["slurm"]}, ["driver"], ["scheduler-member"]),
        ({"schedulers": ["kubernetes"]}, ["driver", "device_plugin"], ["scheduler-member"]),
        ({"schedulers": ["kubernetes"]}, ["device_plugin"], []),
        ({}, ["containers"], ["setting-invalid"]),
        ({"ledger": None}, ["driver"], ["file-unusable"]),
    ],
)
def test_what_uninstall_refuses(system, components, kinds):
    node = installed("driver", "containers", "device_plugin", **system)
    assert list(errors(uninstalled(node, uninstall_components=components))) == kinds


def test_the_packed_collection_has_its_playbooks_and_nothing_of_the_clone(tmp_path):
    controller_files.pack_collection(tmp_path)
    with tarfile.open(next(tmp_path.glob("gpufleet-stack-*.tar.gz"))) as archive:
        names = archive.getnames()
    assert {"MANIFEST.json", "playbooks/site.yml", "catalog/drivers.yml"} <= set(names)
    assert [name for name in names if "collections" in name.split("/") or name.startswith("tests")] == []
