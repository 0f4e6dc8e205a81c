"""Plans for nodes that people use: what is the site's stays, and what the inventory names is there."""

import json

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.module_utils.facts import node as collector
from ansible_collections.gpufleet.stack.plugins.modules.openmpi_default import sites_programs
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core import settings, spelling, tags
from unit.fake_node import FakeNode, node_of
from unit.planning import accepted, errors, planned, refused

OLD, NEW = "580.178.04", "580.196.11"
UNIT = "/etc/systemd/system/nvidia-persistenced.service"
UNINSTALL = {"purpose": "uninstall", "gpufleet_allow_uninstall": True}
OFF_BUS = "NVRM: Xid (PCI:0000:3d:00): 79, pid=1, GPU has fallen off the bus."


def with_ledger(**components):
    return {"/var/lib/gpufleet/ledger.json": json.dumps({"format": 1, "components": components})}


def found(draft, severity):
    return [item["id"] for item in draft.findings if item["severity"] == severity]


@pytest.mark.parametrize("place", [UNIT, "/usr/lib/systemd/system/nvidia-persistenced.service", "mask"])
def test_the_sites_persistence_unit_or_mask_is_left_alone_on_both_sides(tmp_path, place):
    node = FakeNode(tmp_path, driver=OLD)
    node.write(UNIT if place == "mask" else place, "[Service]\n")
    if place == "mask":
        node.path(UNIT).unlink()
        node.path(UNIT).symlink_to("/dev/null")
    plan = accepted(node.node(), nvidia_driver_version=NEW)
    for driver in (plan["driver"], *(side["driver"] for side in plan["upgrade"]["sides"].values())):
        paths = [file["path"] for file in driver["boot_files"] + driver["runfile_leftovers"]["files"]]
        assert "persistenced" not in str(paths + driver["own_units"] + driver["services"])
    assert UNIT in json.dumps(accepted(node_of(driver=OLD), nvidia_driver_version=NEW)["driver"]["boot_files"])


def test_site_replaces_a_working_driver_only_with_a_way_back():
    plan = accepted(node_of(driver=OLD), nvidia_driver_version=NEW)
    assert plan["replaces_driver"] and plan["upgrade"]["proves"] == ["driver"]
    sides = {
        name: (side["driver"]["version"], side["driver"]["claims"]) for name, side in plan["upgrade"]["sides"].items()
    }
    assert sides == {"old": (OLD, False), "new": (NEW, True)}
    assert "cannot be kept ready" in refused(node_of(driver="535.999.01"), "version-unknown", nvidia_driver_version=NEW)
    assert not accepted(node_of(), nvidia_driver_version=NEW)["replaces_driver"]


def interrupted(by):
    work = accepted(node_of(driver=OLD), nvidia_driver_version=NEW, purpose=by)["upgrade"]["work"]
    return {
        "/var/lib/gpufleet/upgrade.json": json.dumps({"format": 1, "owner": None, "phase": "swapping", "work": work})
    }


def test_site_finishes_its_own_swap_and_no_other():
    assert accepted(node_of(files=interrupted("site")))["upgrade"]["phase"] == "swapping"
    refused(node_of(files=interrupted("upgrade")), "upgrade-unfinished")
    refused(node_of(files=interrupted("site") | with_ledger(driver={})), "upgrade-unfinished", **UNINSTALL)


def test_an_unfinished_search_for_gpu_users_is_not_taken_for_none():
    node = node_of(driver=OLD)
    node.system["unchecked"]["GPU holders"] = "There are too many open files to look at them all."
    refused(node, "gpu-in-use", nvidia_driver_version=NEW)


@pytest.mark.parametrize(
    ("going", "staying", "more"),
    [("driver", "cuda", {}), ("driver", "containers", {}), ("cuda", "openmpi", {"openmpi_cuda": "12.9"})],
)
def test_nothing_is_removed_under_what_needs_it(going, staying, more):
    node = node_of(driver=OLD, files=with_ledger(**{going: {"runfiles": [OLD]}, staying: {}}))
    assert f"{staying} would stay" in refused(
        node, "setting-invalid", uninstall_components=[going], **UNINSTALL, **more
    )


@pytest.mark.parametrize("empty", ["", [], None, " "])
def test_an_empty_list_uninstalls_nothing(empty):
    node = node_of(driver=OLD, files=with_ledger(cuda={}))
    assert "is empty" in refused(node, "setting-invalid", uninstall_components=empty, **UNINSTALL)


@pytest.mark.parametrize(
    "named",
    [
        {"cuda_version": "12.4"},
        {"cuda_extra_versions": ["11.8"]},
        {"cuda_cudnn_version": "auto"},
        {"nvidia_driver_version": NEW},
        {"nvidia_driver_version": 570},
        {"nvidia_driver_method": "package"},
        {"gpufleet_components": ["containers"], "container_engine_name": "docker"},
        {"gpufleet_components": ["openmpi"]},
    ],
    ids=str,
)
def test_what_the_inventory_names_fails_verify_and_makes_doctor_warn(named):
    node = node_of(driver=OLD, cuda="12.9.1")
    assert found(planned(node, "verify", **named), "error") == ["inventory-drift"]
    assert found(planned(node, "doctor", **named), "warning") == ["inventory-drift"]


def test_a_node_that_matches_or_has_only_defaults_shows_no_drift():
    for node, named in ((node_of(driver=OLD, cuda="12.9.1"), {"cuda_version": 12.9}), (node_of(driver=OLD), {})):
        draft = planned(node, "verify", nvidia_driver_version=580, **named)
        assert found(draft, "error") == found(draft, "warning") == []


@pytest.mark.parametrize(
    ("driver", "minimum", "too_old"),
    [
        (OLD, NEW, True),
        (NEW, NEW, False),
        ("535.183.01", 580, True),
        ("535.183.01", ["535.161.07", NEW], False),
        ("535.183.01", f"535.230.02, {OLD}", True),
        ("550.163.01", ["535.161.07", OLD], True),
        (NEW, ["535.161.07", "550.163.01"], False),
    ],
)
@pytest.mark.parametrize("purpose", ["doctor", "verify", "site"])
def test_a_driver_below_the_minimum_is_an_error(purpose, driver, minimum, too_old):
    draft = planned(
        node_of(driver=driver), purpose, nvidia_driver_minimum_version=minimum, gpufleet_components=["driver"]
    )
    assert list(errors(draft)) == ["driver-below-minimum"] * too_old


def test_the_minimum_outranks_the_lock_and_does_not_block_the_way_back():
    assert accepted(node_of(), pins={"driver": OLD}, nvidia_driver_minimum_version=NEW)["driver"]["version"] == NEW
    plan = accepted(
        node_of(driver=OLD), purpose="upgrade", nvidia_driver_version=580, nvidia_driver_minimum_version=NEW
    )
    assert plan["upgrade"]["sides"]["old"]["driver"]["version"] == OLD


@pytest.mark.parametrize("trouble", [*collector.PARTS, "an unfinished upgrade"])
def test_no_other_trouble_hides_a_gpu_that_is_off_the_bus(tmp_path, monkeypatch, trouble):
    node = FakeNode(tmp_path, driver=OLD, files={} if trouble in collector.PARTS else interrupted("upgrade"))
    node.log(OFF_BUS)
    if trouble in collector.PARTS:
        monkeypatch.setitem(collector.PARTS, trouble, lambda _host: 1 / 0)
    for purpose in ("doctor", "upgrade"):
        assert "gpu-off-bus" in errors(planned(node.node(), purpose, gpufleet_components=["driver"]))


@pytest.mark.parametrize(
    ("place", "kept"), [("usr/local/bin/mpicc", True), ("usr/bin/mpirun", True), ("opt/mpirun", False)]
)
def test_a_sites_mpi_on_the_path_stays_the_default(tmp_path, place, kept):
    (tmp_path / place).parent.mkdir(parents=True)
    (tmp_path / place).write_text("")
    assert sites_programs(str(tmp_path)) == [str(tmp_path / place)] * kept


def notes(variables):
    wanted = ALL.read_settings(variables)
    in_use = ALL.variables_in_use(wanted["gpufleet_components"])
    return [
        (item["severity"], item["message"]) for item in spelling.ignored(variables, wanted, settings.specs(), in_use)
    ]


@pytest.mark.parametrize("name", ["CUDA_VERSION", "Nvidia_Driver_Version", "GPUFLEET_ALLOW_REBOOT"])
def test_our_variable_in_upper_case_is_named(name):
    with pytest.raises(Problem, match=f"the nearest is {name.lower()}. Names are in lower case"):
        ALL.read_settings({name: "x"})


@pytest.mark.parametrize(
    "name", ["openmp_version", "cuda_versions", "cudf_version", "kubernetes_versions", "cuda_version_2"]
)
@pytest.mark.parametrize("components", [["driver"], ["cuda", "openmpi", "kubernetes"]])
def test_another_roles_variable_never_stops_a_run(name, components):
    assert {severity for severity, _text in notes({name: "x", "gpufleet_components": components})} <= {"info"}


def test_a_variable_of_a_component_that_is_off_is_not_ours_to_check():
    def resolve(value):
        return 1 / 0 if value == "{{ undefined }}" else value

    theirs = {"jupyter_port": "8888:8888", "horovod_timeout": "{{ undefined }}"}
    assert ALL.read_settings(theirs, resolve)["jupyter_port"] == 8888
    with pytest.raises(Problem, match="cannot be used"):
        ALL.read_settings(theirs, resolve, ["jupyter"])


def test_a_variable_of_nvidias_role_is_named_and_warns_while_ours_is_unset():
    ((severity, message),) = notes({"nvidia_driver_branch": "535"})
    assert severity == "warning" and "nvidia_driver_branch belongs to NVIDIA's role" in message
    assert notes({"nvidia_driver_branch": "535", "nvidia_driver_version": "535"})[0][0] == "info"


@pytest.mark.parametrize(
    ("only", "skipped", "own", "selected"),
    [
        (["all"], [], [], ["driver", "cuda"]),
        (["all"], ["driver"], [], ["cuda"]),
        (["cuda"], [], ["always"], ["cuda"]),
        (["ntp"], [], ["always"], []),
        (["cleanup"], [], ["always", "cleanup"], ["driver", "cuda"]),
    ],
)
def test_tags_select_components(only, skipped, own, selected):
    assert tags.selected(["driver", "cuda"], only, skipped, own) == selected


@pytest.mark.parametrize(
    ("playbook", "arguments", "said"),
    [
        ("site", ["--tags", "cdua"], "the nearest is cuda"),
        ("site", ["--tags", "horovod"], "selects nothing"),
        ("uninstall", ["--skip-tags", "drivers"], "the nearest is driver"),
        ("upgrade", ["--tags", "driver"], "takes no tags"),
        ("doctor", ["--tags", "driver"], "takes no tags"),
        ("verify", ["--tags", "cuda"], "node-unreachable"),
    ],
)
def test_a_tag_that_selects_nothing_fails_the_run(play, playbook, arguments, said):
    done = play(f"gpufleet.stack.{playbook}", "node", *arguments)
    assert done.returncode != 0 and said in done.stdout, done.stdout
