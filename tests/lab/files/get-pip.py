"""Where ansible-test looks for the get-pip.py that it would download. Python's own copy of pip does that job."""

import ensurepip
import runpy
import sys
from pathlib import Path

sys.path.insert(0, str(next(Path(ensurepip.__file__).with_name("_bundled").glob("pip-*.whl"))))
wanted = [word for word in sys.argv[1:] if word not in ("--no-setuptools", "--no-wheel")]
sys.argv[1:] = ["install", "--ignore-installed", *wanted]
runpy.run_module("pip", run_name="__main__")
