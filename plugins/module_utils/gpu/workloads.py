# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the burn-in does on a GPU. Every result is checked, and every rate is timed by the GPU's own clock."""

import time
from ctypes import c_int, c_size_t, c_void_p
from typing import Any, Dict, List, Tuple

from . import kernels, tensor_load
from .bench import (
    CHUNK_BYTES,
    INTEGRATED,
    MIB,
    MULTIPROCESSORS,
    STRIDE,
    STRIPES,
    THREADS_PER_MULTIPROCESSOR,
    WORD,
    ZEROS,
    Bench,
    Buffer,
    Pattern,
)
from .probe import BLOCK, Cuda, Failure

LINK_BYTES = 64 * MIB
# On the quickest memory, starting a copy of 1 GiB takes a hundredth of its time.
COPY_BYTES = 4096 * MIB
WAVES = 8
# Beside tensor cores, the ordinary ones get this share of the time.
ARITHMETIC_SHARE = 0.1


def stress(cuda: Cuda, seconds: float, memory_percent: int, reference: Tuple[bytes, bytes]) -> None:
    """Arithmetic comes first, so that the memory is tested hot."""
    bench = Bench(cuda)
    _test_the_comparison(bench)
    shape, module, obstacle = tensor_load.compiled(bench)
    measured: Dict[str, Any] = {"tensor_skipped": obstacle} if obstacle else {}
    started = time.monotonic()
    cuda.note(loaded=[started, started + seconds])
    if shape and module:
        measured.update(tensor_load.load(bench, shape, module, seconds))
    measured["arithmetic_gflops"] = arithmetic(bench, seconds * ARITHMETIC_SHARE if shape else seconds, reference)
    # Where the GPU's memory is the host's, the host must keep some.
    percent = min(memory_percent, 50) if cuda.attribute(cuda.device(0), INTEGRATED) else memory_percent
    total = bench.free_bytes() * percent // 100
    # The copy uses the first two. One that follows the freeing of much memory is a tenth slower.
    copied = min(COPY_BYTES, total // 2)
    chunks = [bench.allocate(size) for size in [copied] * 2 + [CHUNK_BYTES] * ((total - 2 * copied) // CHUNK_BYTES)]
    memory_patterns(bench, chunks)
    measured["memory_mib"] = round(sum(chunk.size for chunk in chunks) / MIB, 1)
    measured["memory_gb_s"] = memory_bandwidth(bench, chunks[0], chunks[1])
    for chunk in chunks:
        cuda.call("cuMemFree_v2", chunk.pointer)
    cuda.note(measured=measured)


def _test_the_comparison(bench: Bench) -> None:
    """The GPU judges its own memory, so first it must find a wrong word that we plant."""
    words, planted = 4 * BLOCK, 3 * BLOCK + 1
    buffer = bench.allocate(words * WORD)
    bench.fill(buffer, STRIPES)
    bench.overwrite(buffer, planted, STRIPES.base ^ 1)
    if bench.differences(buffer, STRIPES) != (1, planted):
        raise Failure("wrong", "self-test: the GPU did not find exactly the one wrong word that was planted")


def arithmetic(bench: Bench, seconds: float, reference: Tuple[bytes, bytes]) -> float:
    """Fused multiply-adds for so long. Gives the rate of the second half, when the GPU is warm."""
    cuda, device = bench.cuda, bench.cuda.device(0)
    threads = WAVES * cuda.attribute(device, MULTIPROCESSORS) * cuda.attribute(device, THREADS_PER_MULTIPROCESSOR)
    threads -= threads % BLOCK
    tallies = bench.allocate(threads * WORD)
    bench.fill(tallies, ZEROS)
    arguments = [cuda.upload(values) for values in reference] + [tallies.pointer]
    times: List[float] = []
    launches, batch = 0, 1
    deadline = time.monotonic() + seconds
    while not times or time.monotonic() < deadline:
        started = time.monotonic()
        times.append(bench.seconds(lambda: cuda.launch(bench.module, "iterate", threads, *arguments), batch))
        launches += batch
        bench.require(tallies, Pattern(0, launches), "arithmetic (a word counts one thread's right answers)")
        # Long batches keep the GPU loaded between checks.
        batch *= 2 if time.monotonic() - started < 0.1 else 1
    warm = sorted(times[len(times) // 2 :])
    return round(2 * kernels.CHAINS * kernels.STEPS * threads / warm[len(warm) // 2] / 1e9, 1)


def memory_patterns(bench: Bench, chunks: List[Buffer]) -> None:
    """Every bit holds both values. All is written before any is read, which shows two addresses that share a cell."""
    numbered = [Pattern(STRIDE, number) for number in range(len(chunks))]
    for patterns in (numbered, [STRIPES] * len(chunks), [ZEROS] * len(chunks)):
        for passing in (patterns, [pattern.inverse() for pattern in patterns]):
            for chunk, pattern in zip(chunks, passing):
                bench.fill(chunk, pattern)
            for number, (chunk, pattern) in enumerate(zip(chunks, passing)):
                bench.require(chunk, pattern, "memory pattern, chunk {0}".format(number))


def memory_bandwidth(bench: Bench, source: Buffer, target: Buffer) -> float:
    """Counts the bytes read and the bytes written."""
    pattern = Pattern(STRIDE, 1)
    bench.fill(source, pattern)
    bench.fill(target, pattern.inverse())
    copy = (target.pointer, source.pointer, c_size_t(source.size), None)
    rate = bench.gigabytes_per_second(2 * source.size, "cuMemcpyDtoDAsync_v2", *copy)
    bench.require(target, pattern, "copy within the GPU")
    return rate


def links(cuda: Cuda) -> None:
    """Copies between the first visible device and the host, and from it to each other visible device."""
    bench = Bench(cuda)
    source = bench.allocate(min(LINK_BYTES, bench.free_bytes() // 4))
    pattern = Pattern(STRIDE, 2)
    bench.fill(source, pattern)
    measured: Dict[str, object] = dict(_host_copies(bench, source, pattern))
    peers = {}
    for ordinal in range(1, cuda.get(c_int, "cuDeviceGetCount").value):
        peer = cuda.device(ordinal)
        address = cuda.describe(peer)["pci_address"]
        peers[address] = _peer_copy(bench, peer, source, pattern, "copy to " + address)
    if peers:
        measured.update(peers_gb_s=peers, best_peer_gb_s=max(peers.values()))
    cuda.note(measured=measured)


def _host_copies(bench: Bench, buffer: Buffer, pattern: Pattern) -> Dict[str, float]:
    size = c_size_t(buffer.size)
    pinned = bench.cuda.get(c_void_p, "cuMemAllocHost_v2", size)
    down = bench.gigabytes_per_second(buffer.size, "cuMemcpyDtoH_v2", pinned, buffer.pointer, size)
    bench.fill(buffer, pattern.inverse())
    up = bench.gigabytes_per_second(buffer.size, "cuMemcpyHtoD_v2", buffer.pointer, pinned, size)
    bench.require(buffer, pattern, "copy to the host and back")
    return {"device_to_host_gb_s": down, "host_to_device_gb_s": up}


def _peer_copy(bench: Bench, peer: int, source: Buffer, pattern: Pattern, test: str) -> float:
    cuda = bench.cuda
    context = cuda.get(c_void_p, "cuCtxGetCurrent")
    peer_context = cuda.open(peer)
    receiver = Bench(cuda)
    target = receiver.allocate(source.size)
    receiver.fill(target, pattern.inverse())
    cuda.call("cuCtxSynchronize")
    cuda.call("cuCtxSetCurrent", context)
    # Without a direct path the driver copies through the host, as it would for a job.
    if cuda.get(c_int, "cuDeviceCanAccessPeer", cuda.device(0), peer).value:
        cuda.call("cuCtxEnablePeerAccess", peer_context, 0)
    copy = (target.pointer, peer_context, source.pointer, context, c_size_t(source.size), None)
    rate = bench.gigabytes_per_second(source.size, "cuMemcpyPeerAsync", *copy)
    cuda.call("cuCtxSetCurrent", peer_context)
    receiver.require(target, pattern, test)
    # This also ends the peer access, of which a GPU can have only eight.
    cuda.call("cuCtxDestroy_v2", peer_context)
    cuda.call("cuCtxSetCurrent", context)
    return rate
