# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What conda's and pip's locks have in common."""

import contextlib
import re
from typing import Iterator, List

from ..core.findings import Problem

_MISMATCH = re.compile(r"DO NOT MATCH THE HASHES|SHA256 doesn't match|incorrect SHA256|ChecksumMismatchError")


def entries(lock: str) -> List[str]:
    return [line.strip() for line in lock.splitlines() if line.strip() and not line.lstrip().startswith("#")]


@contextlib.contextmanager
def hashes_hold() -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        evidence = problem.finding["evidence"]
        if not any(_MISMATCH.search(line) for line in evidence):
            raise
        raise Problem(
            "checksum-mismatch",
            "The mirror serves a package that is not the one in the lock. The build was stopped and undone.",
            evidence,
            "Replace the mirror's copy with the publisher's. Delete the lock only if you trust the mirror as it is.",
        ) from None
