"""Write docs/variables.md and each role's README from its specs: python tools/variables_page.py [--check]"""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml
from generated_page import ROOT, code_list, escaped, write_or_check

INTRODUCTION = """\
# Variables

```yaml
# group_vars/gpu_nodes.yml
gpufleet_components: [driver, cuda, containers]
nvidia_driver_version: "580"
cuda_version: "12.9"
```

Set them anywhere that Ansible reads variables. All are checked before any change, and a misspelt name is an error.
Put versions in quotes, because YAML reads an unquoted `12.10` as `12.1`.
"""
# In the order of a run; any other role follows.
FIRST = ("preflight", "epel", "kernel_headers", "dkms", "nvidia_driver", "cuda")


def specs() -> dict[str, dict[str, Any]]:
    paths = sorted(ROOT.glob("roles/*/meta/argument_specs.yml"))
    return {path.parents[1].name: yaml.safe_load(path.read_text())["argument_specs"]["main"] for path in paths}


def page() -> str:
    roles = specs()
    lines = [INTRODUCTION.rstrip()]
    for name in sorted(roles, key=lambda name: FIRST.index(name) if name in FIRST else len(FIRST)):
        spec = roles[name]
        lines += ["", f"## {name}", "", f"{prose(spec['short_description']).rstrip('.')}."]
        if spec.get("options"):
            lines += [
                "",
                "| Variable | Type | Default | Meaning |",
                "| --- | --- | --- | --- |",
                *rows(spec["options"]),
            ]
    return "\n".join(lines) + "\n"


def readme(name: str, spec: dict[str, Any]) -> str:
    """Galaxy shows this as the role's page."""
    parts = [f"# gpufleet.stack.{name}", f"{prose(spec['short_description'])}. {prose(spec['description'])}"]
    parts += [f"```yaml\n{spec['examples']}```"] if "examples" in spec else []
    parts += [f"See [its variables](../../docs/variables.md#{name})."] if spec.get("options") else []
    return "\n\n".join(parts) + "\n"


def rows(options: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for name, option in options.items():
        meaning = prose(option["description"])
        if option.get("choices"):
            meaning += f" Choices: {code_list(option['choices'])}."
        kind = {"raw": "version" if name.endswith("version") else "any"}.get(
            option.get("type"), option.get("type", "str")
        )
        cells = [f"`{prefix}{name}`", kind, default_of(option), meaning]
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
        yield from rows(option.get("options") or {}, f"{prefix}{name}{'[]' if kind == 'list' else ''}.")


def default_of(option: dict[str, Any]) -> str:
    default = option.get("default")
    if default is None:
        return "required" if option.get("required") else "unset"
    return f"`{default if isinstance(default, str) and default else json.dumps(default)}`"


def prose(description: str | list[str]) -> str:
    """Ansible's markup, such as C(text), as Markdown."""
    text = description if isinstance(description, str) else " ".join(description)
    return escaped(re.sub(r"\b[CVOME]\(([^)]*)\)", r"`\1`", text))


if __name__ == "__main__":
    write_or_check("docs/variables.md", page(), "roles/*/meta/argument_specs.yml")
    for role, entry in specs().items():
        write_or_check(f"roles/{role}/README.md", readme(role, entry), "meta/argument_specs.yml")
