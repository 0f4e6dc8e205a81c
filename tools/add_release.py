"""Add a release to the collection's own catalog. Users run the playbook add_release.

PYTHONPATH=collections python tools/add_release.py driver 580.196.07     or cuda 13.5.1, or cudnn 9.10.2
"""

import argparse
import datetime
import re
import sys
import textwrap
from pathlib import Path
from typing import Any

import yaml
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.catalog import Catalog
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.new_release import Publisher, entries_for


def with_entry(text: str, section: str, name: str, entry: dict[str, Any]) -> str:
    """Replace an entry, or add it at its section's end, leaving every other line as it is."""
    block = f'  "{name}":\n' + textwrap.indent(yaml.safe_dump(entry, sort_keys=False, default_flow_style=False), "    ")
    block = re.sub(r"^( +)- ", r"\1  - ", block, flags=re.MULTILINE)
    body = re.search(rf"^{section}:\n((?:  .*\n)*)", text, re.MULTILINE)
    assert body, section
    old = re.search(rf'^  "{re.escape(name)}":\n(?:    .*\n)*', body[1], re.MULTILINE)
    start, end = (body.start(1) + old.start(), body.start(1) + old.end()) if old else (body.end(), body.end())
    return text[:start] + block + text[end:]


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("product", choices=["driver", "cuda", "cudnn"])
    parser.add_argument("version")
    parser.add_argument("--mirror", help="take https://HOST/PATH from MIRROR/HOST/PATH")
    parser.add_argument("--catalog", type=Path, default=Path(__file__).resolve().parents[1] / "catalog")
    options = parser.parse_args(arguments)
    try:
        found = entries_for(options.product, options.version, Publisher(options.mirror), Catalog())
    except Problem as problem:
        sys.exit(f"{problem} {problem.finding['fix'] or ''}")
    files = {path: yaml.safe_load(path.read_text()) for path in options.catalog.glob("*.yml")}
    for section, name, entry in found:
        path = next(path for path, content in files.items() if section in content)
        known = files[path][section].get(name, {})
        whole = {**entry, **known, "files": {**known.get("files", {}), **entry["files"]}}
        path.write_text(with_entry(path.read_text(), section, name, whole))
        print(f"{path.name}: {section} {name} for {', '.join(entry['files'])}")
    dated = options.catalog / "drivers.yml"
    dated.write_text(re.sub(r'updated: "[\d-]+"', f'updated: "{datetime.date.today()}"', dated.read_text()))


if __name__ == "__main__":
    main(sys.argv[1:])
