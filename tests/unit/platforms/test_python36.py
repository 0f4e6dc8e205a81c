"""All node code compiles and imports under a real Python 3.6, with ansible-core 2.16's own node code."""

import pytest
from lab import conda, controllers
from lab.host import REPO, run

pytestmark = pytest.mark.system

IMPORT_ALL = """
import importlib, sys
assert sys.version_info[:2] == (3, 6), sys.version
for name in sys.argv[1:]:
    importlib.import_module("ansible_collections.gpufleet.stack." + name)
"""


def test_every_module_imports(tmp_path):
    (tmp_path / "ansible").symlink_to(next(controllers.oldest().parents[1].glob("lib/*/site-packages/ansible")))
    files = [path for folder in ("modules", "module_utils") for path in (REPO / "plugins" / folder).rglob("*.py")]
    names = [".".join(path.relative_to(REPO).with_suffix("").parts) for path in files]
    assert len(names) > 100
    environment = {"PYTHONPATH": f"{tmp_path}:{REPO / 'collections'}"}
    done = run(conda.python("3.6") / "bin/python3.6", "-B", "-c", IMPORT_ALL, *names, env=environment, check=False)
    assert done.returncode == 0, done.stderr
