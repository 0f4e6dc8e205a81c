"""A copy of the collection, with the component added that docs/architecture.md gives as its example."""

import re
import shutil
import sys

from lab.host import REPO, run

COPIED = ["catalog", "collections", "meta", "playbooks", "plugins", "roles", "tests", "tools"]


def collection_with_it(folder):
    for name in COPIED:
        shutil.copytree(
            REPO / name, folder / name, symlinks=True, ignore=shutil.ignore_patterns("output", "__pycache__")
        )
    for name in ("galaxy.yml", "pyproject.toml", "site.yml"):
        shutil.copy(REPO / name, folder)
    section = (REPO / "docs/architecture.md").read_text().partition("## Adding a component")[2].partition("\n## ")[0]
    files = []
    for prose, language, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", section, re.DOTALL):
        files = re.findall(r"`((?:plugins|roles|playbooks)/\S+)`", prose) or files
        for path in (folder / name for name in files):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(_patched(path.read_text(), block) if language == "diff" else block)
    run(sys.executable, folder / "tools/role_defaults.py")
    return folder


def _patched(text, diff):
    before, after = ("".join(line[1:] for line in diff.splitlines(True) if line[0] != sign) for sign in "+-")
    assert text.count(before) == 1, before
    return text.replace(before, after)
