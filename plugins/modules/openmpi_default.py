#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: openmpi_default
short_description: (Internal) Make an unpacked Open MPI the node's default
description:
  - Points C(/usr/local/openmpi), the loader and the commands in C(/usr/local/bin) at it, once it has started a rank.
  - If the node has an MPI of its own on the PATH, only C(/usr/local/openmpi) is set.
  - The earlier prefix stays, so jobs that run from it keep their files.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  prefix:
    description: The versioned prefix.
    type: path
    required: true
  interface:
    description: The network interface for ranks on other nodes.
    type: str
"""

EXAMPLES = r"""
- name: Make it the default
  gpufleet.stack.openmpi_default:
    prefix: "{{ gpufleet_plan.openmpi.prefix }}"
    interface: eth0
"""

RETURN = r"""
paths:
  description: The paths that changed.
  type: list
  elements: str
  returned: success
"""

import os
from typing import Any, Dict, List, Optional

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.builds.layout import OPENMPI
from ..module_utils.core import commands
from ..module_utils.core.changes import Changes
from ..module_utils.core.findings import finding
from ..module_utils.core.outcome import finish

# /usr/local/bin is on the PATH of a shell that SSH starts for a command, which /etc/profile.d does not reach.
PROGRAMS = ("mpirun", "mpiexec", "orted", "ompi_info", "mpicc", "mpicxx")
HEADER = "# Written by gpufleet.\n"


def parameters(interface: Optional[str]) -> str:
    """An inclusion, because horovodrun passes one too and Open MPI refuses to have both kinds."""
    names = ("btl_tcp_if_include", "oob_tcp_if_include") if interface else ()
    return HEADER + "".join("{0} = {1}\n".format(name, interface) for name in names)


def sites_programs(root: str = "") -> List[str]:
    """Those that our links would replace or hide. Where our link already hides one, people have come to use ours."""
    found = []
    for program in PROGRAMS:
        first = next(
            filter(os.path.lexists, (root + folder + program for folder in ("/usr/local/bin/", "/usr/bin/"))), None
        )
        if first and not (os.path.islink(first) and os.readlink(first).startswith(OPENMPI + "/")):
            found.append(first)
    return found


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    prefix, changes = params["prefix"], Changes("openmpi", check_mode)
    changes.write(prefix + "/etc/openmpi-mca-params.conf", parameters(params["interface"]))
    if os.path.realpath(OPENMPI) != prefix and not check_mode:
        trial = commands.run([prefix + "/bin/mpirun", "--allow-run-as-root", "-np", "1", "true"], 120, cwd="/")
        commands.require(trial, "openmpi-build-failed", "The new Open MPI cannot start a rank, so it is not in use.")
    changes.link(OPENMPI, prefix)
    theirs = sites_programs()
    if theirs:
        message = "The node has an MPI of its own, which stays the default. Ours is {0}/bin/mpirun.".format(OPENMPI)
        return dict(changes.result(), findings=[finding("site-default-kept", message, theirs)])
    for program in PROGRAMS:
        changes.link("/usr/local/bin/" + program, "{0}/bin/{1}".format(OPENMPI, program))
    changes.write("/etc/profile.d/gpufleet-openmpi.sh", '{0}export PATH="{1}/bin:$PATH"\n'.format(HEADER, OPENMPI))
    changes.write("/etc/ld.so.conf.d/gpufleet-openmpi.conf", "{0}{1}/lib\n".format(HEADER, OPENMPI))
    stale = bool(changes.paths) or OPENMPI + "/lib/libmpi.so" not in commands.run(["ldconfig", "-p"]).stdout
    if stale and not check_mode:
        commands.require(commands.run(["ldconfig"], 300))
    return dict(changes.result(), changed=stale)


def main() -> None:
    module = AnsibleModule(
        argument_spec={"prefix": {"type": "path", "required": True}, "interface": {"type": "str"}},
        supports_check_mode=True,
    )
    finish(module, lambda: apply(module.params, module.check_mode))


if __name__ == "__main__":
    main()
