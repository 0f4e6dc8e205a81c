"""Write docs/findings.md from catalog/findings: python tools/findings_page.py [--check]"""

from typing import Any

import yaml
from generated_page import ROOT, code_list, escaped, write_or_check

INTRODUCTION = """\
# Findings

To list what is wrong with a fleet, with the fix for each finding:

```sh
ansible-playbook playbooks/doctor.yml -i gpu_nodes
```

Every finding in a report has one of these ids. An **error** stops the node and makes the exit status non-zero.
A **warning** and an **info** do neither. The severity below is the usual one; a rule may choose another, and a
fault that the run is about to repair is shown as info.
"""
# Files that are not named here come last, under their own name.
AREAS = {
    "run": "Any run",
    "hardware": "Hardware",
    "driver": "Driver and kernel",
    "cuda": "CUDA",
    "proofs": "Proofs and burn-in",
    "containers": "Containers",
    "kubernetes": "Kubernetes",
    "training": "Training",
    "fleet": "Report, lock file and peers",
}


def page() -> str:
    files = {path.stem: path for path in sorted((ROOT / "catalog/findings").glob("*.yml"))}
    order = [name for name in AREAS if name in files] + [name for name in files if name not in AREAS]
    areas = {
        AREAS.get(name, name.replace("_", " ").capitalize()): yaml.safe_load(files[name].read_text()) for name in order
    }
    lines = [INTRODUCTION, "| Area | Ids |", "| --- | --- |"]
    lines += [f"| {area} | {', '.join(f'[{kind}](#{kind})' for kind in kinds)} |" for area, kinds in areas.items()]
    for area, kinds in areas.items():
        lines += ["", f"## {area}"]
        for kind, entry in kinds.items():
            lines += ["", *section(kind, entry)]
    return "\n".join(lines) + "\n"


def section(kind: str, entry: dict[str, Any]) -> list[str]:
    """The heading is the bare id, so that the id is its anchor."""
    cause = f"**{escaped(entry['title'])}** ({entry.get('severity', 'error')}). {escaped(entry['cause'])}"
    fix = f"Fix: {escaped(entry['fix'])}"
    if entry.get("repaired_by"):
        fix += f" `site` repairs it with the component {code_list(entry['repaired_by'], ' or ')}."
    if entry.get("blocks"):
        fix += f" It stops `site` only with the component {code_list(entry['blocks'], ' or ')}."
    return [f"### {kind}", "", cause, "", fix]


if __name__ == "__main__":
    write_or_check("docs/findings.md", page(), "catalog/findings")
