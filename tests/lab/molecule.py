"""Running a Molecule scenario from pytest."""

import os
import re
import sys
from pathlib import Path

from lab.host import REPO, run

ALL = sorted(path.parent.name for path in REPO.glob("molecule/*/molecule.yml"))
# These run in make test, and the others in make test-full.
SHORT = ["default", "driver", "cuda", "containers"]


def passes(scenario, tmp_path, **settings):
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
    files = [*REPO.glob(f"molecule/{scenario}/tests/**/test_*.py"), *REPO.glob("molecule/common/**/test_*.py")]
    verifiers = "".join(path.read_text() for path in files)
    written = set(re.findall(r"^def (test_\w+)", verifiers, re.MULTILINE))
    assert len(written) > 1
    assert passed == written, done.stdout[-8000:] + done.stderr[-3000:]
