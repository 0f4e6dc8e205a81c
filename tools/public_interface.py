"""Print the public interface, one promise a line. tests/unit/release/interface.txt holds the released one."""

import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[1]
CONTROLLER = ROOT / "plugins/plugin_utils"
CONTAINERS, ENVIRONMENTS = "components/containers/sections.py", "components/environments/sections.py"
# What docs/plan.md promises: each path, by the file and the type that declare its last key.
PLAN_FIELDS = {
    ("planner/parts.py", "Common"): "components changes",
    (
        "components/driver/sections.py",
        "DriverPlan",
    ): "driver.version driver.reason driver.flavor driver.method driver.action",
    ("components/driver/sections.py", "KernelPlan"): "kernel.release",
    ("components/driver/sections.py", "FabricPlan"): "fabric_manager.version",
    ("components/cuda/sections.py", "CudaPlan"): "cuda.version cuda.path cuda.reason",
    (
        CONTAINERS,
        "ContainersPlan",
    ): "containers.engine containers.engines containers.toolkit containers.cri containers.cli",
    (CONTAINERS, "ToolkitPlan"): "containers.toolkit.version",
    (CONTAINERS, "CriEngine"): "containers.cri.engine containers.cri.socket containers.cri.version",
    (CONTAINERS, "CliEngine"): "containers.cli.name containers.cli.gpu_arguments",
    (ENVIRONMENTS, "Environment"): "environments.name environments.path environments.tensorflow",
    (ENVIRONMENTS, "Chosen"): "environments.pytorch.version environments.pytorch.variant"
    " environments.jax.version environments.jax.variant",
}


def promises() -> Iterator[str]:
    for path in ROOT.glob("playbooks/*.yml"):
        yield f"playbook {path.stem}"
    for path in ROOT.glob("roles/*/meta/argument_specs.yml"):
        yield f"role {path.parents[1].name}"
        for name, option in (yaml.safe_load(path.read_text())["argument_specs"]["main"].get("options") or {}).items():
            yield from _option(f"variable {name}", option)
    for kind in ("modules", "filter", "lookup"):
        for path in ROOT.glob(f"plugins/{kind}/*.py"):
            yield from _plugin(f"{kind} {path.stem}", path)
    yield from (f"callback {path.stem}" for path in ROOT.glob("plugins/callback/*.py"))
    for path in ROOT.glob("catalog/findings/*.yml"):
        yield from (f"finding {kind}" for kind in yaml.safe_load(path.read_text()))
    yield from _catalog()
    for (file, name), paths in PLAN_FIELDS.items():
        declared = _members(CONTROLLER / file, name)
        yield from (f"plan {path}" for path in paths.split() if path.rpartition(".")[2] in declared)
    if "kubectl" in _members(CONTROLLER / "kubernetes/action.py", "ClusterAction"):
        yield "python plugin_utils.kubernetes.action.ClusterAction.kubectl"


def _plugin(label: str, path: Path) -> Iterator[str]:
    if not _section(path, "DOCUMENTATION")["short_description"].startswith("(Internal)"):
        yield label
        for name, option in _options(path).items():
            yield from _option(f"{label} option {name}", option)
        yield from _returned(f"{label} returns ", _section(path, "RETURN"))


def _returned(label: str, values: dict[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        yield label + name
        yield from _returned(f"{label}{name}.", value.get("contains", {}))


def _catalog() -> Iterator[str]:
    """Every section, and the fields that docs/catalog.md names in that section's row."""
    rows = [line for line in (ROOT / "docs/catalog.md").read_text().splitlines() if line.startswith("| `")]
    for path in ROOT.glob("catalog/*.yml"):
        for section, entries in yaml.safe_load(path.read_text()).items():
            yield f"catalog {section}"
            shown = "".join(row for row in rows if f"`{section}`" in row.split("|")[1])
            fields = {key for entry in (entries.values() if shown else ()) if isinstance(entry, dict) for key in entry}
            yield from (f"catalog {section} field {key}" for key in fields if f"`{key}`" in shown)


def _members(path: Path, name: str) -> set[str]:
    (found,) = [item for item in ast.parse(path.read_text()).body if getattr(item, "name", None) == name]
    fields = {ast.unparse(item.target) for item in ast.iter_child_nodes(found) if isinstance(item, ast.AnnAssign)}
    return fields | {item.name for item in ast.iter_child_nodes(found) if isinstance(item, ast.FunctionDef)}


def _option(label: str, option: dict[str, object]) -> Iterator[str]:
    yield label
    # A newer catalog may move a default version or image; that it has a default is the promise.
    if "default" in option and not re.search(r"_(version|image|packages\w*)$", label):
        yield f"{label} default {json.dumps(option['default'])}"
    choices = option.get("choices")
    yield from (f"{label} choice {choice}" for choice in (choices if isinstance(choices, (list, dict)) else ()))


def _options(path: Path, section: str = "DOCUMENTATION") -> dict[str, dict[str, object]]:
    """A plugin's own options, and those of the fragments that it extends."""
    documentation, options = _section(path, section), {}
    for fragment in documentation.get("extends_documentation_fragment", ()):
        file, _dot, part = fragment.removeprefix("gpufleet.stack.").partition(".")
        options.update(_options(ROOT / f"plugins/doc_fragments/{file}.py", part.upper() or "DOCUMENTATION"))
    return options | (documentation.get("options") or {})


def _section(path: Path, name: str) -> dict[str, Any]:
    for statement in ast.walk(ast.parse(path.read_text())):
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == name:
            return yaml.safe_load(ast.literal_eval(statement.value)) or {}
    raise SystemExit(f"{path} has no {name}")


if __name__ == "__main__":
    print("\n".join(sorted(promises())))
