# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A node as the other nodes of an MPI job know it."""

from collections.abc import Mapping
from typing import Any


def peer_of(name: str, plan: Mapping[str, Any], system: Mapping[str, Any]) -> dict[str, Any]:
    interface = plan["openmpi"]["interface"] or {}
    return {
        "name": name,
        "hostname": system["hostname"].split(".")[0],
        "interface": interface.get("name"),
        "address": interface.get("address"),
    }
