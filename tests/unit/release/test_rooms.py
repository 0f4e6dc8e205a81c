"""Each file has a room, imports point one way, and the lists that YAML holds agree with the list of components."""

import ast
import graphlib
import re
from collections import defaultdict

import yaml
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.collection import ROOT
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.settings import specs

PLUGINS = ROOT / "plugins"
# From the bottom up. A room imports only from itself and from those before it.
NODE_ROOMS = ["core", "system", "gpu", "sources", "builds", "components", "upgrade", "uninstall", "facts"]
CONTROLLER_ROOMS = ["core", "sources", "kubernetes", "report", "planner", "components", "workflows"]
ORDER = [
    *(("module_utils", room) for room in NODE_ROOMS),
    ("modules",),
    *(("plugin_utils", room) for room in CONTROLLER_ROOMS),
    *((folder,) for folder in ("action", "callback", "filter", "lookup", "doc_fragments")),
]


def imports():
    """Pairs of the importing file and the imported one, each as the parts of its path."""
    for path in PLUGINS.rglob("*.py"):
        parts = path.relative_to(PLUGINS).with_suffix("").parts
        for statement in ast.walk(ast.parse(path.read_text())):
            if isinstance(statement, ast.ImportFrom):
                assert not (statement.module or "").startswith(("ansible_collections", "lab")), path
                base = parts[: -statement.level] + tuple(filter(None, (statement.module or "").split(".")))
                for name in statement.names if statement.level else ():
                    yield parts, base + (name.name,) * PLUGINS.joinpath(*base).is_dir()


def height(parts):
    return next(index for index, room in enumerate(ORDER) if parts[: len(room)] == room)


def test_no_file_lies_loose():
    for side, rooms in (("module_utils", NODE_ROOMS), ("plugin_utils", CONTROLLER_ROOMS)):
        found = {path.relative_to(PLUGINS / side).parts[0] for path in (PLUGINS / side).rglob("*.py")}
        assert found == set(rooms)


def test_imports_point_down():
    pairs = list(imports())
    wrong = [pair for pair in pairs if height(pair[1]) > height(pair[0]) or pair[1][0] == "modules"]
    assert len(pairs) > 1000 and wrong == []


def test_no_folders_or_files_import_each_other():
    """Where two paths part, the one branch depends on the other."""
    needs = defaultdict(set)
    for importer, imported in imports():
        apart = [depth for depth, pair in enumerate(zip(importer, imported, strict=False)) if pair[0] != pair[1]]
        if apart:
            needs[importer[: apart[0] + 1]].add(imported[: apart[0] + 1])
    assert len(list(graphlib.TopologicalSorter(needs).static_order())) > 100


def test_a_component_builds_only_on_earlier_ones():
    names = list(ALL.by_name)
    for position, component in enumerate(ALL):
        assert {*component.after, *component.implies} <= set(names[:position]), component.name


def applied(file):
    """The tags and the role of each task, in order."""
    for task in yaml.safe_load((ROOT / "playbooks/tasks" / file).read_text()):
        if "ansible.builtin.include_tasks" in task:
            yield from applied(task["ansible.builtin.include_tasks"])
        else:
            yield task["tags"], task["ansible.builtin.include_role"]["name"]


def test_the_runbook_and_the_choices_follow_the_list():
    roles = [([component.name], f"gpufleet.stack.{role}") for component in ALL for role in component.roles]
    assert list(applied("apply.yml")) == roles
    assert specs()["gpufleet_components"]["choices"] == specs()["uninstall_components"]["choices"] == list(ALL.by_name)


def texts(*patterns):
    return {str(path.relative_to(ROOT)): path.read_text() for pattern in patterns for path in ROOT.glob(pattern)}


def holding(pattern):
    runbook = texts("roles/*/[tv]*/*", "playbooks/*.yml", "playbooks/tasks/*.yml")
    return sorted(name for name, text in runbook.items() if re.search(pattern, text))


def test_one_task_publishes_the_plan_and_one_reboots():
    assert holding(r"gpufleet_plan:") == ["roles/preflight/tasks/main.yml"]
    assert holding(r"ansible\.builtin\.reboot") == ["roles/nvidia_driver/tasks/reboot.yml"]


def test_a_register_stays_in_its_role_and_python_reads_no_private_variable():
    for file, text in texts("roles/*/tasks/*.yml").items():
        for name in re.findall(r"register: (\w+)", text):
            assert {reader.split("/")[1] for reader in holding(rf"\b{name}\b")} == {file.split("/")[1]}, name
    private = "|".join(["gpufleet", *(role.name for role in (ROOT / "roles").iterdir())])
    assert [name for name, text in texts("plugins/**/*.py").items() if re.search(rf'"_({private})_\w+"', text)] == []


def test_each_component_has_a_molecule_scenario_with_its_roles_alone():
    for component in ALL:
        (play,) = yaml.safe_load((ROOT / f"molecule/{component.name}/converge.yml").read_text())
        assert [entry["role"].removeprefix("gpufleet.stack.") for entry in play["roles"]] == list(component.roles)
