# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""gpufleet-gpu-settings: give the GPUs the inventory's settings again, at a boot or after a reset."""

import sys

from ...core.findings import Problem
from ...gpu.settings import apply, declared
from ...gpu.settings.wanted import WORDS, beside_jobs


def main() -> int:
    if sys.argv[1:]:
        sys.stderr.write(f"{__doc__} It takes no arguments.\n")
        return 2
    try:
        wanted = declared.current()
        # A process that has a GPU open stands in the way of MIG, and must not cost the GPUs their power limits too.
        first = apply.apply({address: beside_jobs(own) for address, own in wanted.items()})
        applied = apply.apply(wanted)
    except (Problem, OSError) as error:
        evidence = error.finding["evidence"] if isinstance(error, Problem) else []
        sys.stderr.write("\n  ".join([str(error), *evidence]) + "\n")
        return 1
    lines = [
        f"Set {WORDS[key]} of {address}."
        for made in (first, applied)
        for address, keys in made.changes.items()
        for key in keys
    ]
    sys.stdout.writelines(
        line + "\n" for line in lines + [item["message"] for item in apply.pending(applied.cards, wanted)]
    )
    return 0
