"""The two ends of the supported range of ansible-core, each in a virtual environment with a Python that runs it."""

import datetime
import sys

from lab import conda
from lab.host import REPO, cached, run

# The newest ansible-core refuses older ones; pip would then quietly take an older release.
NEWEST_PYTHON = "3.14"


def environment(name, python, requirements):
    """A virtual environment. It is made anew each week, since the requirements are not pinned."""

    def build(folder):
        run(python, "-m", "venv", folder)
        run(folder / "bin/python", "-m", "pip", "install", "--quiet", *requirements)
        # The cache renames the folder once it is built, and each program names its interpreter by path.
        for program in folder.glob("bin/*"):
            if program.is_file() and not program.is_symlink():
                program.write_bytes(program.read_bytes().replace(bytes(folder), bytes(folder.with_suffix(""))))

    return cached(name, [python, requirements, datetime.date.today().isocalendar()[:2]], build)


def _requirements():
    return [line for line in (REPO / "requirements.txt").read_text().splitlines() if line and not line.startswith("#")]


def oldest(program="ansible-playbook"):
    """A program of ansible-core 2.16, which EL7 and EL8 need: `lab.playbook(..., program=controllers.oldest())`."""
    python = sys.executable if sys.version_info < (3, 13) else conda.python("3.12") / "bin/python"
    return environment("oldest-ansible", python, [*_requirements(), "ansible-core<2.17"]) / "bin" / program


def newest(program="ansible-playbook"):
    return environment("newest-ansible", conda.python(NEWEST_PYTHON) / "bin/python", _requirements()) / "bin" / program
