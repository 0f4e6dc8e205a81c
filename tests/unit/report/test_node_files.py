"""Node files: their names, what they keep out, and what happens to bad ones."""

import functools
import gc
import json
import operator
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
import simulated_fleet as simulated
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report import folder, node_files, terminal
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.replan import replan
from hypothesis import given
from hypothesis import strategies as st

STORED = Path(__file__).parents[1] / "release/format_1/reports"
NAMES = st.text("aA./%2E\\: \n\0é𝄞", min_size=1, max_size=120)


@given(NAMES, NAMES)
def test_each_host_name_has_its_own_visible_file_in_the_folder(first, second):
    path = node_files.file_of(Path("/report"), first)
    assert path.parent == Path("/report/nodes")
    assert not path.name.startswith(".") and len(path.name.encode()) < 255
    assert (path == node_files.file_of(Path("/report"), second)) == (first == second)


def test_awkward_names_come_back_as_they_were(tmp_path):
    names = ["gpu-1.example.org", "../../escape", ".", "a/b", "a%2Fb", "fe80::1", "nœud", "x" * 400, "x" * 401]
    report = folder.publish(tmp_path / "reports", map(simulated.unreachable, names))
    assert sorted(report["nodes"]) == sorted(names)
    assert (tmp_path / "reports/nodes/gpu-1.example.org.json").exists()
    assert [path.name for path in tmp_path.iterdir()] == ["reports"]


def test_the_search_for_cycles_rests_during_a_report_and_resumes_even_if_that_fails(tmp_path):
    searching = []

    def fail(_record):
        searching.append(gc.isenabled())
        raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space"):
        folder.publish(tmp_path, [simulated.unreachable("a")], note=fail)
    assert searching == [False] and gc.isenabled()


def test_no_secret_reaches_any_file(tmp_path):
    seen = simulated.facts()
    run = simulated.run_of("a", seen, variables={"gpufleet_proxy": "http://me:hunter2@proxy:3128"})
    run["plan"]["driver"]["artifact"] = {"url": "https://me:hunter2@files.example.org/d.run?token=hunter2"}
    folder.publish(tmp_path, [node_files.new_record("a", run, seen, [])])
    assert "files.example.org/d.run" in (tmp_path / "nodes/a.json").read_text()
    assert [path.name for path in tmp_path.rglob("*.*") if "hunter2" in path.read_text()] == []


def test_an_unreachable_node_keeps_its_last_facts_but_not_its_health(tmp_path):
    seen = simulated.facts()
    folder.publish(tmp_path, [simulated.record("a", seen, proofs=simulated.proofs(seen))])
    node = folder.publish(tmp_path, [simulated.unreachable("a")])["nodes"]["a"]
    assert (node["status"], node["proofs"]) == ("unreachable", [])
    assert [gpu["state"] for gpu in node["gpus"]] == ["unknown", "unknown"]
    assert node_files.read(tmp_path / "nodes/a.json")["facts"] == seen


def changed(**fields):
    return lambda text: json.dumps({**json.loads(text), **fields})


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: text[: len(text) // 2],
        lambda text: "[]",
        lambda text: "[" * 100_000,
        lambda text: text + " " * (17 << 20),
        lambda text: text.replace('"nvidia_gpus": [', '"nvidia_gpus": [7, '),
        changed(format="1"),
        changed(name="good"),
        changed(time="yesterday"),
        changed(findings=[{"id": "x"}]),
        changed(proofs=[None]),
        changed(facts={"gpu_node": 3}),
        changed(plan={"driver": "580"}),
    ],
)
def test_a_damaged_file_is_named_and_skipped(tmp_path, damage):
    folder.publish(tmp_path, [simulated.record("good"), simulated.record("bad")])
    path = tmp_path / "nodes/bad.json"
    path.write_text(damage(path.read_text()))
    report = folder.publish(tmp_path, [])
    assert list(report["nodes"]) == ["good"]
    assert [(item["file"], item["id"]) for item in report["skipped"]] == [("nodes/bad.json", "node-file-damaged")]
    assert "SKIPPED nodes/bad.json" in terminal.render(report, [], tmp_path)


def _places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*path, key)
        yield from _places(child, (*path, key))


@pytest.mark.parametrize("wrong", [None, 1e400, -3, "text", [[]], {"a": {}}], ids=repr)
def test_no_single_wrong_value_stops_the_report(tmp_path, wrong):
    text = (STORED / "nodes/broken.json").read_text()
    (tmp_path / "nodes").mkdir()
    places = [place for place in _places(json.loads(text)) if len(place) < 6]
    for number, place in enumerate(places):
        parent = record = dict(json.loads(text), name=f"n{number}")
        for key in place[:-1]:
            parent = parent[key]
        parent[place[-1]] = wrong
        (tmp_path / f"nodes/n{number}.json").write_text(json.dumps(record).replace("Infinity", "1e400"))
    report = folder.publish(tmp_path, [])
    terminal.render(report, report["nodes"], tmp_path)
    assert report["nodes"] and len(report["nodes"]) + len(report["skipped"]) == len(places)
    json.loads((tmp_path / "fleet.json").read_text(), parse_constant=pytest.fail)


def test_a_newer_format_is_refused_by_name_and_left_alone(tmp_path):
    (tmp_path / "nodes").mkdir()
    (tmp_path / "nodes/later.json").write_text('{"format": 2}')
    [skipped] = folder.publish(tmp_path, [simulated.record()])["skipped"]
    assert (skipped["file"], skipped["id"]) == ("nodes/later.json", "node-file-newer")
    assert "format 2" in skipped["reason"]
    assert (tmp_path / "nodes/later.json").read_text() == '{"format": 2}'


def test_a_file_that_passed_through_a_windows_editor_opens(tmp_path):
    record = simulated.record("a")
    (tmp_path / "a.json").write_text(json.dumps(record, indent=2), encoding="utf-8-sig", newline="\r\n")
    assert node_files.read(tmp_path / "a.json") == record


def test_stored_files_of_format_1_still_open_and_plan(tmp_path):
    """Users keep their reports. Do not regenerate these files to make this pass."""
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    report = folder.publish(tmp_path, [])
    assert {name: node["status"] for name, node in report["nodes"].items()} == {
        "away": "unreachable",
        "broken": "failed",
        "working": "healthy",
    }
    stored = json.loads((STORED / "fleet.json").read_text())["nodes"]
    for place in _places(stored):
        before, now = (functools.reduce(operator.getitem, place, nodes) for nodes in (stored, report["nodes"]))
        assert now == before or isinstance(before, dict | list), place
    plan = replan(node_files.read(tmp_path / "nodes/working.json"), {}).plan
    assert (plan["driver"]["version"], plan["driver"]["action"]) == ("580.196.07", "keep")


def test_concurrent_writers_add_up_to_one_report(tmp_path):
    slices = [[simulated.unreachable(f"s{number}-{n}") for n in range(40 - 9 * number)] for number in range(4)]
    with ProcessPoolExecutor(4) as pool:
        list(pool.map(folder.publish, [tmp_path] * 4, slices))
    names = sorted(record["name"] for records in slices for record in records)
    assert sorted(json.loads((tmp_path / "fleet.json").read_text())["nodes"]) == names
    assert all(f'"{name}"' in (tmp_path / "fleet.html").read_text() for name in names)
