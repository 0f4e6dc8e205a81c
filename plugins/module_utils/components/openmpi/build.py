# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Open MPI, from its source archive to a tree that any node of the same platform can unpack."""

import os
from typing import Any, Dict

from ...builds.job import Job, parallel_jobs

KIND = "openmpi-build-failed"
MIB_PER_JOB = 512


def build(job: Job, order: Dict[str, Any], network: Dict[str, Any]) -> Dict[str, Any]:
    source = job.unpack(order["paths"]["source"], KIND)
    staging = os.path.join(job.work, "staging")
    flags = ["--prefix=" + order["prefix"]] + order["options"]["flags"] + order["inputs"]["flags"]
    job.step("configure", ["./configure"] + flags, KIND, cwd=source)
    job.step("compile", ["make", "-j{0}".format(parallel_jobs(MIB_PER_JOB))], KIND, cwd=source)
    job.step("install", ["make", "install", "DESTDIR=" + staging], KIND, cwd=source)
    manifest = {"name": order["name"], "inputs": order["inputs"]}
    return job.pack(staging + order["prefix"], manifest, ["bin/mpirun", "bin/ompi_info", "lib/libmpi.so"])
