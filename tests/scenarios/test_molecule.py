"""Runs each Molecule scenario, so that one pytest command covers them too."""

import os
import re
import sys
from pathlib import Path

import pytest
from lab import images
from lab.host import REPO, run


def molecule(scenario, tmp_path, **settings):
    environment = {
        **os.environ,
        **settings,
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "MOLECULE_EPHEMERAL_DIRECTORY": str(tmp_path),
        "NO_COLOR": "1",
        "PYTEST_ADDOPTS": "-rA",
    }
    done = run("molecule", "test", "--scenario-name", scenario, cwd=REPO, env=environment, check=False, timeout=3600)
    assert done.returncode == 0, done.stdout[-8000:] + done.stderr[-3000:]
    # Molecule calls a verify step successful when it finds no tests, and so does pytest when it skips them.
    passed = set(re.findall(r"^PASSED \S+::(\w+)", done.stdout, re.MULTILINE))
    verifiers = "".join(path.read_text() for path in REPO.glob(f"molecule/{scenario}/tests/**/test_*.py"))
    written = set(re.findall(r"^def (test_\w+)", verifiers, re.MULTILINE))
    assert written
    assert passed == written, done.stdout[-8000:] + done.stderr[-3000:]


@pytest.mark.parametrize("scenario", sorted(path.parent.name for path in REPO.glob("molecule/*/molecule.yml")))
def test_scenario(scenario, tmp_path):
    molecule(scenario, tmp_path)


@pytest.mark.full
def test_any_base_image_will_do(tmp_path):
    """A plain Debian 13 without systemd, SSH or Python, as a registry would give it."""
    molecule("default", tmp_path, GPUFLEET_LAB_IMAGE=images.debian("trixie", packages=["ca-certificates"]))
