# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The files through which an environment gets its own CUDA, cuDNN, NCCL and MPI."""

import shlex
from typing import Any, Dict, List

HEADER = "# Written by gpufleet.\n"
ACTIVATE = """{header}export CONDA_PREFIX={prefix}
export PATH={prefix}/bin:"$PATH"
for _gpufleet_hook in {prefix}/etc/conda/activate.d/*.sh; do . "$_gpufleet_hook"; done
unset _gpufleet_hook
"""
RUN = """#!/bin/sh
{header}. {prefix}/activate
exec "$@"
"""


def scripts(environment: Dict[str, Any]) -> Dict[str, str]:
    """Contents by path within the environment. They name its tree, so a job is not moved by an upgrade."""
    prefix = shlex.quote(environment["prefix"])
    files = {name: text.format(header=HEADER, prefix=prefix) for name, text in (("activate", ACTIVATE), ("run", RUN))}
    paths = {"LD_LIBRARY_PATH": environment["library_path"]}
    if "cuda" in environment:
        cuda = environment["cuda"]["path"]
        files.update(_hooks("cuda", dict(paths, PATH=[cuda + "/bin"]), {"CUDA_HOME": cuda, "CUDA_DIR": cuda}))
        files.update(_xla_hooks(cuda))
    else:
        files.update(_hooks("cuda", paths, environment["variables"]))
    horovod = environment["horovod"]
    if horovod:
        # The equals sign makes NCCL match the whole name.
        values = {"NCCL_SOCKET_IFNAME": "=" + horovod["interface"]} if horovod["interface"] else {}
        files.update(
            _hooks("mpi", {"PATH": [horovod["mpi"] + "/bin"], "LD_LIBRARY_PATH": [horovod["mpi"] + "/lib"]}, values)
        )
    return files


def _xla_hooks(cuda: str) -> Dict[str, str]:
    """XLA would take ptxas and libdevice from the node's default CUDA. The user's own flags come later, and win."""
    on = '_GPUFLEET_OLD_XLA="${{XLA_FLAGS-}}"\nexport XLA_FLAGS={0}"${{XLA_FLAGS:+ $XLA_FLAGS}}"\n'
    off = 'XLA_FLAGS="${_GPUFLEET_OLD_XLA-}"\n[ -n "$XLA_FLAGS" ] || unset XLA_FLAGS\n'
    return {
        "etc/conda/activate.d/gpufleet-xla.sh": HEADER + on.format(shlex.quote("--xla_gpu_cuda_data_dir=" + cuda)),
        "etc/conda/deactivate.d/gpufleet-xla.sh": HEADER + off,
    }


def _hooks(name: str, paths: Dict[str, List[str]], values: Dict[str, str]) -> Dict[str, str]:
    on, off = [HEADER], [HEADER]
    for variable, folders in sorted(paths.items()):
        on.append('export {0}={1}"${{{0}:+:${0}}}"\n'.format(variable, shlex.quote(":".join(folders))))
        drop = " ".join("-e " + shlex.quote(folder) for folder in folders)
        off.append(
            """{0}=$(printf '%s\\n' "${0}" | tr : '\\n' | grep -vxF {1} | paste -sd: -)\n""".format(variable, drop)
        )
    for variable, value in sorted(values.items()):
        on.append('_GPUFLEET_OLD_{0}="${{{0}-}}"\nexport {0}={1}\n'.format(variable, shlex.quote(value)))
        off.append('{0}="${{_GPUFLEET_OLD_{0}-}}"\n[ -n "${0}" ] || unset {0}\n'.format(variable))
    return {
        "etc/conda/activate.d/gpufleet-{0}.sh".format(name): "".join(on),
        "etc/conda/deactivate.d/gpufleet-{0}.sh".format(name): "".join(off),
    }
