# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The proof of a toolkit: its nvcc builds a small program, and a GPU runs it."""

import os
import tempfile
from typing import List

from ..core.commands import run
from ..core.findings import finding, proof
from ..core.scratch import executable_place
from ..core.typed import TypedDict
from .results import Results, failed

COUNT = 64
COMPILE_SECONDS = 300
# It includes math.h, as real programs do, because that is where a toolkit and a newer glibc clash.
SOURCE = r"""
#include <math.h>
#include <stdio.h>

__global__ void square(int *values) { values[threadIdx.x] = threadIdx.x * threadIdx.x + 1; }

int main(void) {
    int results[COUNT], *values = NULL;
    cudaError_t status = cudaMalloc((void **)&values, sizeof results);
    if (status == cudaSuccess) {
        square<<<1, COUNT>>>(values);
        status = cudaGetLastError();
    }
    if (status == cudaSuccess) status = cudaMemcpy(results, values, sizeof results, cudaMemcpyDeviceToHost);
    if (status != cudaSuccess) {
        fprintf(stderr, "CUDA error %d: %s\n", (int)status, cudaGetErrorString(status));
        return 1;
    }
    for (int index = 0; index < COUNT; index++) printf("%d\n", results[index]);
    return 0;
}
"""


class Toolkit(TypedDict):
    path: str
    # The compute capabilities to build for, such as 9.0.
    targets: List[str]


def prove(toolkit: Toolkit, device: str, timeout: int) -> Results:
    name, path = "nvcc " + os.path.basename(toolkit["path"]), toolkit["path"]
    with tempfile.TemporaryDirectory(prefix="proof-", dir=executable_place()) as folder:
        with open(folder + "/proof.cu", "w", encoding="utf-8") as stream:
            stream.write(SOURCE)
        built = run(_command(toolkit), COMPILE_SECONDS, {"TMPDIR": folder}, cwd=folder)
        if not built.ok:
            message = "The nvcc of {0} cannot build a small program.".format(path)
            return failed(name, path, finding("cuda-cannot-compile", message, built.tail(), severity="error"))
        ran = run([folder + "/proof"], timeout, {"CUDA_VISIBLE_DEVICES": device, "CUDA_CACHE_DISABLE": "1"})
    if ran.stdout.split() != [str(index * index + 1) for index in range(COUNT)]:
        kind = "gpu-wrong-result" if ran.ok else "cuda-program-failed"
        message = "A program that the nvcc of {0} built gave {1} result.".format(path, "a wrong" if ran.ok else "no")
        return failed(name, path, finding(kind, message, [device] + ran.tail(5), severity="error"))
    return {"proofs": [proof(name, path, "passed", "It built a kernel, which ran on " + device + ".")], "findings": []}


def _command(toolkit: Toolkit) -> List[str]:
    """Machine code needs no compiler in the driver, which may be older than the toolkit. PTX serves newer GPUs."""
    numbers = [target.replace(".", "") for target in toolkit["targets"]]
    codes = ["-gencode=arch=compute_{0},code=[sm_{0},compute_{0}]".format(number) for number in numbers]
    return [toolkit["path"] + "/bin/nvcc", "-DCOUNT={0}".format(COUNT), "-o", "proof", "proof.cu"] + codes
