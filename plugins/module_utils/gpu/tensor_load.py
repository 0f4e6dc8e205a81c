# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The burn-in's load on the tensor cores, with the memory read and checked at the same time."""

import random
import statistics
import time
from ctypes import c_size_t, c_uint32, c_void_p
from typing import Any, Dict, List, Optional, Tuple

from . import tensor_kernels
from .bench import CHUNK_BYTES, MULTIPROCESSORS, STRIDE, WORD, ZEROS, Bench, Pattern
from .probe import BLOCK, Failure
from .tensor_kernels import CYCLES, Shape

MAJOR, MINOR = 75, 76
UNSUPPORTED_PTX_VERSION = 222
# Long against the pause in which a batch is checked, and against the CPU's time for the next operands.
BATCH_SECONDS = 0.4


def compiled(bench: Bench) -> Tuple[Optional[Shape], Optional[c_void_p], Optional[str]]:
    """The best kernel that the card and its driver take, or why there is none although the card has tensor cores."""
    device, obstacle = bench.cuda.device(0), None
    for shape in tensor_kernels.shapes_for(bench.cuda.attribute(device, MAJOR), bench.cuda.attribute(device, MINOR)):
        try:
            return shape, bench.cuda.compile(tensor_kernels.ptx(shape)), None
        except Failure as failure:
            if failure.record["code"] != UNSUPPORTED_PTX_VERSION:
                raise
            obstacle = f"The driver is too old for PTX {shape.ptx_version}."
    return None, None, obstacle


def load(bench: Bench, shape: Shape, module: c_void_p, seconds: float) -> Dict[str, Any]:
    """Each batch gets new operands. The rates are those of the second half, when the GPU is warm."""
    cuda, chance = bench.cuda, random.Random()
    threads = cuda.attribute(cuda.device(0), MULTIPROCESSORS) * shape.blocks_per_multiprocessor * BLOCK
    tallies, misread = bench.allocate(threads * WORD), bench.allocate(WORD)
    memory = bench.allocate(min(CHUNK_BYTES, 1 << (bench.free_bytes() // 4).bit_length() - 1))
    for buffer, pattern in ((tallies, ZEROS), (misread, ZEROS), (memory, Pattern(STRIDE, 0))):
        bench.fill(buffer, pattern)
    coming, rounds = [tensor_kernels.operands(shape, chance)], CYCLES // shape.cycles_per_read
    operands = bench.allocate(len(coming[0]))
    arguments = [operands.pointer, tallies.pointer, c_uint32(rounds), memory.pointer]
    arguments += [c_uint32(memory.size // WORD - 1), c_uint32(STRIDE), misread.pointer]

    times: List[float] = []
    launches, batch, started = 0, 1, time.monotonic()
    while len(times) < 2 or time.monotonic() < started + seconds:
        cuda.call("cuMemcpyHtoD_v2", operands.pointer, coming.pop(), c_size_t(operands.size))
        times.append(
            bench.seconds(
                lambda: cuda.launch(module, "multiply", threads, *arguments),
                batch,
                meanwhile=lambda: coming.append(tensor_kernels.operands(shape, chance)),
            )
        )
        launches += batch
        bench.require(tallies, Pattern(0, launches), "tensor cores (a word counts one thread's right answers)")
        bench.require(misread, ZEROS, "memory under the tensor cores' load (the word counts wrong reads)")
        batch = max(int(BATCH_SECONDS / times[-1]), 1)
    cuda.call("cuMemFree_v2", memory.pointer)
    warm = statistics.median(times[len(times) // 2 :])
    return {
        "tensor_kernel": f"{shape.name} {shape.element}",
        "tensor_tflops": round(threads * shape.operations * CYCLES / warm / 1e12, 1),
        "tensor_memory_gb_s": round(threads * rounds * 16 / warm / 1e9, 1),
    }
