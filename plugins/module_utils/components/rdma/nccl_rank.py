# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One rank of an all-reduce through libnccl.so.2 and ctypes. Run it only in a child of `probe.isolated`."""

import ctypes
import os
import struct
import time
from ctypes import c_size_t, c_uint64, c_void_p
from typing import Any, Sequence

from ...core.files import read_text, write_atomically
from ...gpu.bench import ALL_ONES, MIB, STRIDE, WORD, Bench, Pattern
from ...gpu.probe import Cuda, Failure, Note

UINT32, SUM, MINIMUM = 3, 0, 3
FIRST_BYTES = 16 * MIB
# As nccl-tests does.
WARM_CALLS, TIMED_CALLS = 5, 20
# A slow network gets a smaller message, so that it is measured and does not look hung.
LONGEST_CALL_SECONDS = 0.5


class UniqueId(ctypes.Structure):
    """It is passed by value."""

    _fields_ = [("bytes", ctypes.c_ubyte * 128)]


class Nccl:
    def __init__(self, path: str, note: Note) -> None:
        self.note = note
        note(step="loading NCCL")
        try:
            self.library = ctypes.CDLL(path)
        except OSError as error:
            raise Failure("nccl", str(error)) from None
        self.library.ncclGetErrorString.restype = ctypes.c_char_p
        self.communicator = c_void_p()

    def call(self, name: str, *arguments: Any) -> None:
        self.note(step=name)
        code = getattr(self.library, name)(*arguments)
        if code:
            raise Failure("nccl", f"{name} returned {code} ({self.library.ncclGetErrorString(code).decode()})")

    def all_reduce(self, source: c_uint64, target: c_uint64, size: int, operation: int = SUM) -> None:
        self.call("ncclAllReduce", source, target, c_size_t(size // WORD), UINT32, operation, self.communicator, None)


def run(
    library: str, gpus: Sequence[str], ordinal: int, rank: int, ranks: int, size: int, id_file: str, note: Note
) -> None:
    """Every rank sees all of its node's GPUs, or NCCL could not copy between them directly."""
    cuda = Cuda(note, ",".join(gpus))
    cuda.call("cuCtxSetCurrent", cuda.get(c_void_p, "cuDevicePrimaryCtxRetain", cuda.device(ordinal)))
    bench, nccl = Bench(cuda), Nccl(library, note)
    nccl.call("ncclCommInitRank", ctypes.byref(nccl.communicator), ranks, _unique_id(nccl, rank, id_file), rank)

    size = _agreed(bench, nccl, min(size, 1 << (bench.free_bytes() // 4).bit_length() - 1))
    source, target = bench.allocate(size), bench.allocate(size)
    # Sums of such patterns are such a pattern, so each word has a value of its own to be held against.
    share = ranks * (ranks + 1) // 2
    total = Pattern(STRIDE * share & ALL_ONES, share)
    bench.fill(source, Pattern(STRIDE * (rank + 1) & ALL_ONES, rank + 1))

    def seconds(part: int, calls: int) -> float:
        return bench.seconds(lambda: nccl.all_reduce(source.pointer, target.pointer, part), calls)

    # The first call makes the connections.
    first = min(size, FIRST_BYTES)
    rate = first / max([seconds(first, 1) for _call in range(2)][-1], 1e-9)
    size = _agreed(bench, nccl, max(min(size, 1 << int(rate * LONGEST_CALL_SECONDS).bit_length() - 1), min(first, MIB)))
    target = target._replace(size=size)
    for calls in (WARM_CALLS, TIMED_CALLS):
        bench.fill(target, total.inverse())
        each = seconds(size, calls)
        bench.require(target, total, "all-reduce")
    note(bytes=size, seconds=each)
    nccl.call("ncclCommDestroy", nccl.communicator)


def _agreed(bench: Bench, nccl: Nccl, size: int) -> int:
    """The smallest that any rank proposes. Ranks that differ in a size would hang."""
    word = bench.cuda.upload(struct.pack("I", size))
    nccl.all_reduce(word, word, WORD, MINIMUM)
    bench.cuda.call("cuCtxSynchronize")
    (agreed,) = struct.unpack("I", bench.cuda.download(word, WORD))
    if not WORD <= agreed <= size:
        raise Failure("wrong", f"all-reduce: the least of {size} and others came out as {agreed}")
    return int(agreed)


def _unique_id(nccl: Nccl, rank: int, id_file: str) -> UniqueId:
    """Whoever makes it also hosts the ranks' meeting."""
    identity = UniqueId()
    if rank == 0:
        nccl.call("ncclGetUniqueId", ctypes.byref(identity))
        write_atomically(id_file, bytes(identity).hex().encode(), 0o600)
    nccl.note(step="waiting for rank 0")
    while not os.path.exists(id_file):
        time.sleep(0.02)
    return UniqueId.from_buffer_copy(bytes.fromhex(read_text(id_file) or ""))
