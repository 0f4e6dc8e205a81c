# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Giving one toolkit's nvcc an older g++, and nobody else.

nvcc asks the gcc on the caller's PATH for its version before it reads its own profile, and a compiler that the profile
names breaks -ccbin. So a script takes nvcc's place, and puts the older compiler first on that one PATH.
"""

import os
import shlex
from typing import Any, Dict

from ...core import trees
from ...core.deleting import delete
from ...core.files import link_atomically, write_atomically
from ...system.host import Host

FOLDER, ORIGINAL = "/gpufleet-gcc", "/bin/nvcc.original"
START = b"#!/bin/sh\n# Managed by gpufleet"
SCRIPT = ': the default gcc is too new for this nvcc.\nPATH={0}:$PATH exec {1} "$@"\n'


def given(host: Host, toolkit: str) -> str:
    """The gcc that this toolkit has been given, or nothing."""
    is_script = host.read_bytes(toolkit + "/bin/nvcc", len(START)) == START
    return (is_script and host.link_target(toolkit + FOLDER + "/gcc")) or ""


def give(toolkit: str, gcc: str, check_mode: bool) -> Dict[str, Any]:
    before = given(Host(), toolkit)
    if check_mode or before == gcc:
        return {"changed": before != gcc}
    with trees.adding_to(toolkit):
        link_atomically(toolkit + FOLDER + "/g++", "g++".join(gcc.rsplit("gcc", 1)))
        link_atomically(toolkit + FOLDER + "/gcc", gcc)
        if not given(Host(), toolkit):
            delete(toolkit + ORIGINAL)
            os.link(toolkit + "/bin/nvcc", toolkit + ORIGINAL)
            script = SCRIPT.format(shlex.quote(toolkit + FOLDER), shlex.quote(toolkit + ORIGINAL))
            write_atomically(toolkit + "/bin/nvcc", START + script.encode(), 0o755)
    return {"changed": True}
