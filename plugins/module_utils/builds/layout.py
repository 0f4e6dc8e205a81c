# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Where the training stack lives on a node."""

import json
import os
from typing import Any, Dict

from ..core.files import read_text
from ..core.ledger import CACHE_DIR

ROOT = "/opt/gpufleet"
# A tree is named after a hash of its inputs and never edited by an upgrade, so a running job keeps its files.
ENVIRONMENT_TREES = ROOT + "/environments"
# The links, one for each environment's name, that users activate.
ENVIRONMENTS = ROOT + "/envs"
# In an environment whose wheels bring their own CUDA: a link to each of those libraries.
OWN_LIBRARIES = "cuda-libraries"
MICROMAMBA = ROOT + "/micromamba/bin/micromamba"
OPENMPI = "/usr/local/openmpi"
BUILDS = CACHE_DIR + "/builds"
WHEELS = CACHE_DIR + "/wheels"
MANIFEST = "gpufleet-build.json"
MPI_SETTINGS = "/etc/gpufleet/mpi"


def read_json(path: str) -> Dict[str, Any]:
    """The mapping in a file, or an empty one if the file is missing or damaged."""
    try:
        value = json.loads(read_text(path) or "")
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def tree_build(prefix: str) -> str:
    """The name of the build that a tree holds whole, or "". Its manifest is the last file to arrive."""
    manifest = read_json(os.path.join(prefix, MANIFEST))
    programs = manifest.get("programs") or ()
    whole = all(os.path.exists(os.path.join(prefix, program)) for program in programs)
    return str(manifest.get("name", "")) if whole else ""
