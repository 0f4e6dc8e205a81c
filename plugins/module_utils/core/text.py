# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Making a node's or a user's text safe to show."""

import re
from typing import Any, Mapping

# Control characters steer a terminal and are illegal in XML; half a surrogate pair cannot be encoded.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(value: Any) -> str:
    return _UNPRINTABLE.sub("\ufffd", str(value))


def one_line(value: Any) -> str:
    return printable(" ".join(str(value).split()))


def metric_labels(labels: Mapping[str, Any]) -> str:
    """In Prometheus' text format."""
    texts = {key: printable("" if value is None else value) for key, value in labels.items()}
    escaped = {key: text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") for key, text in texts.items()}
    return "{" + ",".join(f'{key}="{text}"' for key, text in escaped.items()) + "}"
