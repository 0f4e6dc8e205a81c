"""The working tree as users get it: a git repository of its own, a tarball, an installed collection."""

import os
import shutil

from lab.host import REPO, cached, run
from lab.playbook import tool


def repository(folder):
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=REPO).stdout.split("\0"):
        if name and os.path.lexists(REPO / name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPO / name, folder / name, follow_symlinks=False)
    for command in ("init -q", "add -A", "-c user.name=lab -c user.email=lab@localhost commit -qm lab"):
        run("git", *command.split(), cwd=folder)
    return folder


def tarball(source, folder):
    run(tool("ansible-galaxy"), "collection", "build", source, "--output-path", folder)
    return next(folder.glob("*.tar.gz"))


def released(commit):
    """A checkout of an earlier release, from this clone's history."""

    def build(folder):
        run("git", "archive", "--output", folder / "tree.tar", commit, cwd=REPO)
        run("tar", "-xf", "tree.tar", cwd=folder)

    return cached("release", [commit], build)
