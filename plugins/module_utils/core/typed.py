# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""TypedDict for node code. Python 3.6 and 3.7 lack it, and get a class that only lets the definitions load."""

import sys
from typing import Any

if sys.version_info >= (3, 8):
    from typing import TypedDict
else:

    class TypedDict(dict):
        def __init_subclass__(cls, total: bool = True) -> None:
            pass

        def __new__(cls, *pairs: Any, **fields: Any) -> Any:
            return dict(*pairs, **fields)


__all__ = ["TypedDict"]
