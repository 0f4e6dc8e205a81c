"""Print the public interface, one promise a line. tests/unit/release/interface.txt holds the released one."""

import ast
import json
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]


def promises() -> Iterator[str]:
    for path in ROOT.glob("playbooks/*.yml"):
        yield f"playbook {path.stem}"
    for path in ROOT.glob("roles/*/meta/argument_specs.yml"):
        yield f"role {path.parents[1].name}"
        for name, option in (yaml.safe_load(path.read_text())["argument_specs"]["main"].get("options") or {}).items():
            yield from _option(f"variable {name}", option)
    for kind in ("modules", "filter", "lookup"):
        for path in ROOT.glob(f"plugins/{kind}/*.py"):
            yield f"{kind} {path.stem}"
            for name, option in _options(path).items():
                yield from _option(f"{kind} {path.stem} option {name}", option)
    for path in ROOT.glob("catalog/findings/*.yml"):
        yield from (f"finding {kind}" for kind in yaml.safe_load(path.read_text()))


def _option(label: str, option: dict[str, object]) -> Iterator[str]:
    yield label
    # A newer catalog may move a default version or image; that it has a default is the promise.
    if "default" in option and not re.search(r"_(version|image|packages\w*)$", label):
        yield f"{label} default {json.dumps(option['default'])}"
    choices = option.get("choices")
    yield from (f"{label} choice {choice}" for choice in (choices if isinstance(choices, (list, dict)) else ()))


def _options(path: Path, section: str = "DOCUMENTATION") -> dict[str, dict[str, object]]:
    """A plugin's own options, and those of the fragments that it extends."""
    for statement in ast.walk(ast.parse(path.read_text())):
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == section:
            documentation = yaml.safe_load(ast.literal_eval(statement.value))
            options = {}
            for fragment in documentation.get("extends_documentation_fragment", ()):
                file, _dot, part = fragment.removeprefix("gpufleet.stack.").partition(".")
                options.update(_options(ROOT / f"plugins/doc_fragments/{file}.py", part.upper() or "DOCUMENTATION"))
            return options | (documentation.get("options") or {})
    raise SystemExit(f"{path} has no {section}")


if __name__ == "__main__":
    print("\n".join(sorted(promises())))
