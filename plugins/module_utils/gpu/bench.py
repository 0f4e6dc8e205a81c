# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Buffers on a GPU, the patterns that fill and check them, and timing by the GPU's own clock."""

import ctypes
import struct
from ctypes import c_float, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Callable, NamedTuple, Optional, Tuple

from . import kernels
from .probe import Cuda, Failure

MULTIPROCESSORS, INTEGRATED, THREADS_PER_MULTIPROCESSOR = 16, 18, 39
WORD = 4
MIB = 1 << 20
# A chunk is far larger than any GPU's cache, and its words can be counted in 32 bits.
CHUNK_BYTES = 1024 * MIB
ALL_ONES = 0xFFFFFFFF
# Odd, so that no two words of a chunk are alike, and with many bits set, so that neighbours differ in many.
STRIDE = 0x9E3779B1


class Buffer(NamedTuple):
    pointer: c_uint64
    size: int


class Pattern(NamedTuple):
    """Word i holds i * stride + base."""

    stride: int
    base: int

    def inverse(self) -> "Pattern":
        return Pattern(-self.stride & ALL_ONES, ~self.base & ALL_ONES)


ZEROS = Pattern(0, 0)
STRIPES = Pattern(0, 0x55555555)


class Bench:
    """The burn-in's kernels in the current context."""

    def __init__(self, cuda: Cuda) -> None:
        self.cuda = cuda
        self.module = cuda.compile(kernels.PTX)
        self.verdict = cuda.allocate(2 * WORD)
        self.events = [cuda.get(c_void_p, "cuEventCreate", 0) for _end in range(2)]

    def free_bytes(self) -> int:
        return self.cuda.get(c_size_t, "cuMemGetInfo_v2", ctypes.byref(c_size_t())).value

    def allocate(self, size: int) -> Buffer:
        size -= size % WORD
        return Buffer(self.cuda.allocate(size), size)

    def fill(self, buffer: Buffer, pattern: Pattern) -> None:
        self._over_words("fill", buffer, pattern)

    def differences(self, buffer: Buffer, pattern: Pattern) -> Tuple[int, int]:
        """How many words are not the pattern's, and the index of the first."""
        self.cuda.call("cuMemcpyHtoD_v2", self.verdict, struct.pack("II", 0, ALL_ONES), c_size_t(2 * WORD))
        self._over_words("compare", buffer, pattern, self.verdict)
        self.cuda.call("cuCtxSynchronize")
        count, first = struct.unpack("II", self.cuda.download(self.verdict, 2 * WORD))
        return count, first

    def require(self, buffer: Buffer, pattern: Pattern, test: str) -> None:
        count, first = self.differences(buffer, pattern)
        if count:
            found = struct.unpack("I", self.cuda.download(c_uint64(buffer.pointer.value + first * WORD), WORD))[0]
            wanted = (first * pattern.stride + pattern.base) & ALL_ONES
            text = "{0}: {1} of {2} words are wrong; word {3} is {4:#010x}, not {5:#010x}"
            raise Failure("wrong", text.format(test, count, buffer.size // WORD, first, found, wanted))

    def overwrite(self, buffer: Buffer, index: int, value: int) -> None:
        word = c_uint64(buffer.pointer.value + index * WORD)
        self.cuda.call("cuMemcpyHtoD_v2", word, struct.pack("I", value), c_size_t(WORD))

    def seconds(self, work: Callable[[], None], repeats: int, meanwhile: Optional[Callable[[], None]] = None) -> float:
        """The time that the GPU takes for one of so many runs of the work. The CPU does `meanwhile` as it waits."""
        start, end = self.events
        self.cuda.call("cuEventRecord", start, None)
        for _run in range(repeats):
            work()
        self.cuda.call("cuEventRecord", end, None)
        if meanwhile:
            meanwhile()
        self.cuda.call("cuCtxSynchronize")
        return self.cuda.get(c_float, "cuEventElapsedTime", start, end).value / 1000 / repeats

    def gigabytes_per_second(self, size: int, function: str, *arguments: object) -> float:
        """The best of several rounds of a copy, since whatever disturbs a round only slows it."""
        best = min(self.seconds(lambda: self.cuda.call(function, *arguments), 10) for _round in range(5))
        return round(size / best / 1e9, 1)

    def _over_words(self, kernel: str, buffer: Buffer, pattern: Pattern, *more: c_uint64) -> None:
        words = buffer.size // WORD
        self.cuda.launch(self.module, kernel, words, buffer.pointer, c_uint32(words), *map(c_uint32, pattern), *more)
