# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""gpufleet-health as a zipapp, with the findings' texts."""

import functools
import hashlib
import json

from ...core import zipapp
from ...core.finding_catalog import kinds

MAIN = """import json
import sys

from gpufleet.components.health.cli import main

sys.exit(main(json.loads(__loader__.get_data("findings.json").decode())))
"""


@functools.cache
def archive() -> bytes:
    texts = {
        kind: {key: entry.get(key) for key in ("severity", "fix", "hardware") if key in entry}
        for kind, entry in kinds().items()
    }
    more = {"__main__.py": MAIN, "findings.json": json.dumps(texts, sort_keys=True)}
    return zipapp.build("components/health/cli.py", more)


def digest() -> str:
    return hashlib.sha256(archive()).hexdigest()
