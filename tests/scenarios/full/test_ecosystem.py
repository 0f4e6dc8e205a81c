"""Ansible's own checks, on the collection as it is shipped. There is no ignore file."""

import json
import os
import re
import shutil
import sys

import pytest
from lab import conda, controllers, source
from lab.host import FILES, REPO, run

# The pylint test of 2.22 takes a dependency from GitHub, which the lab does not reach.
CHECKERS = ["ansible-core<2.22", "antsibull-docs", "galaxy-importer"]
PYTHON = controllers.NEWEST_PYTHON


@pytest.fixture(scope="module")
def programs():
    return controllers.environment("checkers", conda.python(PYTHON) / "bin/python", CHECKERS) / "bin"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return source.repository(tmp_path_factory.mktemp("source"))


@pytest.fixture(scope="module")
def home(repository, programs, tmp_path_factory):
    """A home folder in which the tarball is installed."""
    folder = tmp_path_factory.mktemp("home")
    as_user(programs, folder, "ansible-galaxy", "collection", "install", source.tarball(repository, folder))
    return folder


def as_user(programs, home, *argv, cwd=None):
    environment = {**os.environ, "HOME": str(home), "PATH": f"{programs}:/usr/bin:/bin", "LC_ALL": "C.UTF-8"}
    environment.pop("PYTHONPATH", None)
    return run(programs / argv[0], *argv[1:], env=environment, cwd=cwd or home)


def installed(home):
    return home / ".ansible/collections/ansible_collections/gpufleet/stack"


def test_sanity(programs, home):
    # ansible-test hands pip none of the environment, so this machine's settings go into a file.
    settings = re.findall(r"\.([\w-]+)='(.*)'$", run(sys.executable, "-m", "pip", "config", "list").stdout, re.M)
    reaching = {key: value for key, value in settings if key in ("index-url", "cert", "proxy", "trusted-host")}
    (home / ".pip").mkdir()
    (home / ".pip/pip.conf").write_text("[global]\n" + "".join(f"{key} = {reaching[key]}\n" for key in reaching))
    pins = next(programs.parent.glob("lib/*/site-packages/ansible_test/_internal/python_requirements.py")).read_text()
    (home / ".ansible/test/cache").mkdir(parents=True)
    for version in re.findall(r"pip='([\d.]+)'", pins):
        shutil.copy(FILES / "get-pip.py", home / f".ansible/test/cache/get_pip_{version.replace('.', '_')}.py")

    done = as_user(programs, home, "ansible-test", "sanity", "--python", PYTHON, "--color=no", cwd=installed(home))

    assert {"import", "pylint", "validate-modules"} <= set(
        re.findall(r'Running sanity test "(\S+)"', done.stdout + done.stderr)
    )


def test_the_documentation_lints(programs, home):
    checks = ["--plugin-docs", "--validate-collection-refs=all", "--disallow-unknown-collection-refs"]
    assert as_user(programs, home, "antsibull-docs", "lint-collection-docs", *checks, installed(home)).stdout == ""


@pytest.mark.parametrize(
    ("kind", "pattern"),
    [("module", "plugins/modules/*.py"), ("filter", "plugins/filter/*.py"), ("lookup", "plugins/lookup/*.py")]
    + [("role", "roles/*")],
)
def test_ansible_doc_shows_everything_with_an_example(programs, home, kind, pattern):
    names = {f"gpufleet.stack.{path.stem}" for path in REPO.glob(pattern)}
    shown = json.loads(as_user(programs, home, "ansible-doc", "--json", "--type", kind, *names).stdout)
    assert set(shown) == names
    pages = {name: page["entry_points"]["main"] if kind == "role" else page for name, page in shown.items()}
    assert [name for name, page in pages.items() if name not in page.get("examples", "")] == []


def test_galaxy_imports_it_once_it_has_an_address(programs, home, repository, tmp_path):
    """Galaxy insists on `repository`, and the project has no public one, so the copy that is checked gets a line."""
    copy = shutil.copytree(repository, tmp_path / "copy", symlinks=True)
    with open(copy / "galaxy.yml", "a") as metadata:
        metadata.write("repository: https://example.org/gpufleet\n")
    done = as_user(programs, tmp_path, "python", "-m", "galaxy_importer.main", source.tarball(copy, tmp_path))
    said = done.stdout + done.stderr
    assert "Importer processing completed successfully" in said
    assert re.findall(r"^(?:WARNING|ERROR).*", said, re.M) == []
