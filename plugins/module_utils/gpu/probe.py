# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Adds two vectors on each GPU through libcuda, and checks every element.

This file also runs alone in containers and pods, as `python3 -c SOURCE [OPTIONS_JSON]`. So it imports nothing of
ours, and holds no text that Kubernetes or Jinja would expand. It prints one line of JSON and exits 1 on a failure.
"""

import array
import contextlib
import ctypes
import functools
import json
import os
import resource
import selectors
import signal
import sys
import time
from ctypes import byref, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any, Callable, Dict, List, Mapping, Optional, Sequence

Record = Dict[str, Any]
Note = Callable[..., None]
Job = Callable[[Note], None]

MARKER = "gpufleet_probe"
LIBRARY = "libcuda.so.1"
UVM_DEVICE = "/dev/nvidia-uvm"
BLOCK = 256
# Enough blocks to reach every multiprocessor, and a last block that is only partly used.
ELEMENTS = 256 * BLOCK + 77
UNWRITTEN = -1.0
COMPUTE_MODE, EXCLUSIVE_PROCESS = 20, 3
NO_DEVICE, DEVICE_UNAVAILABLE = 100, 46
JIT_ERROR_LOG, JIT_ERROR_LOG_SIZE = 5, 6

# The oldest target that driver 440 knows. Every later driver compiles it for the GPU at hand.
PTX_HEADER = ".version 6.0\n.target sm_30\n.address_size 64\n"
VECTOR_ADD = (
    PTX_HEADER
    + """
.visible .entry vector_add(.param .u64 a, .param .u64 b, .param .u64 sum, .param .u32 count)
{
    .reg .pred %past;
    .reg .u32 %i, %block, %width, %count;
    .reg .u64 %offset, %a, %b, %sum;
    .reg .f32 %x, %y;

    mov.u32 %block, %ctaid.x;
    mov.u32 %width, %ntid.x;
    mov.u32 %i, %tid.x;
    mad.lo.u32 %i, %block, %width, %i;
    ld.param.u32 %count, [count];
    setp.ge.u32 %past, %i, %count;
    @%past ret;
    mul.wide.u32 %offset, %i, 4;
    ld.param.u64 %a, [a];
    ld.param.u64 %b, [b];
    ld.param.u64 %sum, [sum];
    add.u64 %a, %a, %offset;
    add.u64 %b, %b, %offset;
    add.u64 %sum, %sum, %offset;
    ld.global.f32 %x, [%a];
    ld.global.f32 %y, [%b];
    add.f32 %x, %x, %y;
    st.global.f32 [%sum], %x;
    ret;
}
"""
)


class Failure(Exception):
    """The cause is one of library, cuda, wrong, crash, hang and internal; `code` is CUDA's."""

    def __init__(self, cause: str, detail: str, code: Optional[int] = None) -> None:
        super().__init__(detail)
        self.record: Record = {"status": "failed", "cause": cause, "detail": detail, "code": code}


class Busy(Exception):
    """Someone else is using the GPU."""


class Cuda:
    """CUDA's driver API. Make one only in a child of `isolated`: a broken driver takes its caller down with it."""

    def __init__(self, note: Note, visible: Optional[str]) -> None:
        self.note = note
        for name in ("CUDA_VISIBLE_DEVICES", "CUDA_DISABLE_PTX_JIT", "CUDA_DISABLE_JIT"):
            os.environ.pop(name, None)
        if visible:
            os.environ["CUDA_VISIBLE_DEVICES"] = visible
        # Leave no file behind, and set up one work queue in place of eight, since we use one stream.
        os.environ.update(CUDA_CACHE_DISABLE="1", CUDA_DEVICE_MAX_CONNECTIONS="1")
        # As a client of a site's MPS daemon we would start a server for root, which other users then queue behind.
        os.environ.setdefault("CUDA_MPS_PIPE_DIRECTORY", "/proc/self/no-mps")
        try:
            self.library = ctypes.CDLL(LIBRARY)
        except OSError as error:
            raise Failure("library", str(error)) from None
        with contextlib.suppress(OSError), open("/proc/self/maps", encoding="utf-8", errors="replace") as maps:
            note(library=next((line.split(None, 5)[-1].strip() for line in maps if "/libcuda.so" in line), None))
        self.call("cuInit", 0)

    def call(self, name: str, *arguments: Any) -> None:
        self.note(step=name)
        if not hasattr(self.library, name):
            raise Failure("library", "{0} has no function {1}".format(LIBRARY, name))
        code = getattr(self.library, name)(*arguments)
        if code:
            text = ctypes.c_char_p()
            self.library.cuGetErrorName(code, byref(text))
            said = (text.value or b"").decode()
            label = said and " ({0})".format(said)
            raise Failure("cuda", "{0} returned {1}{2}".format(name, code, label), code)

    def get(self, kind: Any, name: str, *arguments: Any) -> Any:
        """Call a function whose first argument receives its result."""
        result = kind()
        self.call(name, byref(result), *arguments)
        return result

    def device(self, ordinal: int) -> int:
        return self.get(c_int, "cuDeviceGet", ordinal).value

    def attribute(self, device: int, attribute: int) -> int:
        return self.get(c_int, "cuDeviceGetAttribute", attribute, device).value

    def describe(self, device: int) -> Record:
        name, address = ctypes.create_string_buffer(256), ctypes.create_string_buffer(32)
        self.call("cuDeviceGetName", name, len(name), device)
        self.call("cuDeviceGetPCIBusId", address, len(address), device)
        # Only the newer function tells a MIG instance from its GPU.
        function = "cuDeviceGetUuid_v2" if hasattr(self.library, "cuDeviceGetUuid_v2") else "cuDeviceGetUuid"
        digits = bytes(self.get(ctypes.c_ubyte * 16, function, device)).hex()
        groups = [digits[start:end] for start, end in ((0, 8), (8, 12), (12, 16), (16, 20), (20, 32))]
        return {
            "uuid": "-".join(["MIG" if b" MIG " in name.value else "GPU"] + groups),
            "model": name.value.decode("utf-8", "replace"),
            "pci_address": address.value.decode().lower(),
        }

    def open(self, device: int) -> c_void_p:
        """Make a context, which becomes the current one."""
        try:
            return self.get(c_void_p, "cuCtxCreate_v2", 0, device)
        except Failure as failure:
            if failure.record["code"] == DEVICE_UNAVAILABLE:
                failure.record["compute_mode"] = self.attribute(device, COMPUTE_MODE)
                if failure.record["compute_mode"] == EXCLUSIVE_PROCESS:
                    raise Busy("Another process holds it in exclusive mode.") from None
            raise

    def compile(self, ptx: str) -> c_void_p:
        log = ctypes.create_string_buffer(2048)
        options = (c_int * 2)(JIT_ERROR_LOG, JIT_ERROR_LOG_SIZE)
        values = (c_void_p * 2)(ctypes.addressof(log), len(log))
        try:
            return self.get(c_void_p, "cuModuleLoadDataEx", ptx.encode(), 2, options, values)
        except Failure as failure:
            failure.record["log"] = log.value.decode("utf-8", "replace")
            raise

    def allocate(self, size: int) -> c_uint64:
        return self.get(c_uint64, "cuMemAlloc_v2", c_size_t(size))

    def upload(self, content: bytes) -> c_uint64:
        pointer = self.allocate(len(content))
        self.call("cuMemcpyHtoD_v2", pointer, content, c_size_t(len(content)))
        return pointer

    def download(self, pointer: c_uint64, size: int) -> bytes:
        buffer = ctypes.create_string_buffer(size)
        self.call("cuMemcpyDtoH_v2", buffer, pointer, c_size_t(size))
        return buffer.raw

    def launch(self, module: c_void_p, kernel: str, threads: int, *arguments: Any) -> None:
        function = self.get(c_void_p, "cuModuleGetFunction", module, kernel.encode())
        pointers = (c_void_p * len(arguments))(*[ctypes.addressof(argument) for argument in arguments])
        self.call(
            "cuLaunchKernel", function, (threads + BLOCK - 1) // BLOCK, 1, 1, BLOCK, 1, 1, 0, None, pointers, None
        )


class Child:
    """A job in a process of its own. Its record is all that it has noted."""

    def __init__(self, job: Job, timeout: float) -> None:
        self.record: Record = {"step": "loading libcuda"}
        self.running = True
        self.unread = b""
        self.pipe, writer = os.pipe()
        self.pid = os.fork()
        if not self.pid:
            try:
                os.close(self.pipe)
                self._work(job, timeout, writer)
            finally:
                os._exit(0)
        os.close(writer)

    @staticmethod
    def _work(job: Job, timeout: float, writer: int) -> None:
        def note(**fields: Any) -> None:
            os.write(writer, json.dumps(fields).encode() + b"\n")

        try:
            # A child that is stuck in the kernel must not keep our caller's streams open, nor an orphan its GPU.
            nowhere = os.open(os.devnull, os.O_RDWR)
            for stream in (0, 1, 2):
                os.dup2(nowhere, stream)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(int(timeout) + 5)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            job(note)
            note(status="passed")
        except Busy as reason:
            note(status="busy", detail=str(reason))
        except Failure as failure:
            note(**failure.record)
        except Exception as error:
            note(**Failure("internal", repr(error)).record)

    def read(self) -> None:
        chunk = os.read(self.pipe, 1 << 16)
        *lines, self.unread = (self.unread + chunk).split(b"\n")
        for line in lines:
            self.record.update(json.loads(line.decode()))
        self.running = bool(chunk)

    def end(self, timeout: float) -> Record:
        os.kill(self.pid, signal.SIGKILL)
        os.close(self.pipe)
        # Until the driver has cleaned up, the next test would find the GPU busy. A stuck child outlives SIGKILL.
        ending = self._wait(0.5 if self.running else min(timeout, 30))
        step = self.record["step"]
        if self.running:
            self.record.update(Failure("hang", "{0} had not returned after {1:g} s".format(step, timeout)).record)
        elif "status" not in self.record:
            self.record.update(Failure("crash", "the process {0} in {1}".format(ending, step)).record)
        return self.record

    def _wait(self, seconds: float) -> str:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            ended, status = os.waitpid(self.pid, os.WNOHANG)
            if ended and os.WIFSIGNALED(status):
                return "died of signal {0}".format(os.WTERMSIG(status))
            if ended:
                return "exited with status {0}".format(os.WEXITSTATUS(status))
            time.sleep(0.002)
        return "stopped answering"


def isolated(jobs: Sequence[Job], timeout: float, beside: Sequence[Job] = ()) -> List[Record]:
    """Run the jobs at once, and give their records. Those `beside` come last, and are ended when the others end."""
    children = [Child(job, timeout) for job in [*jobs, *beside]]
    deadline = time.monotonic() + timeout
    with selectors.DefaultSelector() as selector:
        for child in children:
            selector.register(child.pipe, selectors.EVENT_READ, child)
        while any(child.running for child in children[: len(jobs)]) and time.monotonic() < deadline:
            for key, _events in selector.select(deadline - time.monotonic()):
                key.data.read()
                if not key.data.running:
                    selector.unregister(key.fd)
    return [child.end(timeout) for child in children]


def list_devices(note: Note) -> None:
    cuda = Cuda(note, None)
    count = cuda.get(c_int, "cuDeviceGetCount").value
    if not count:
        raise Failure("cuda", "CUDA lists no device", NO_DEVICE)
    note(devices=[cuda.describe(cuda.device(ordinal)) for ordinal in range(count)])


def add_vectors(cuda: Cuda, ptx: str) -> None:
    # Whole numbers below 2**24 add exactly in single precision, and no two of these sums are alike.
    a = array.array("f", range(1, 3 * ELEMENTS, 3))
    b = array.array("f", range(7, 100 * ELEMENTS, 100))
    # The elements past the end catch a kernel that writes too far.
    wanted = array.array("f", range(8, 103 * ELEMENTS, 103)) + array.array("f", [UNWRITTEN] * BLOCK)
    module = cuda.compile(ptx)
    result = cuda.upload((array.array("f", [UNWRITTEN]) * len(wanted)).tobytes())
    vectors = cuda.upload(a.tobytes()), cuda.upload(b.tobytes()), result
    cuda.launch(module, "vector_add", ELEMENTS, *vectors, c_uint32(ELEMENTS))
    cuda.call("cuCtxSynchronize")
    got = array.array("f", cuda.download(result, len(wanted) * wanted.itemsize))
    if got != wanted:
        wrong = [index for index, value in enumerate(wanted) if got[index] != value]
        text = "{0} of {1} sums are wrong; element {2} is {3!r}, not {4!r}"
        raise Failure("wrong", text.format(len(wrong), ELEMENTS, wrong[0], got[wrong[0]], wanted[wrong[0]]))
    cuda.note(detail="{0} sums are right.".format(ELEMENTS))


def on_device(work: Callable[[Cuda], None], visible: Optional[str], busy: Mapping[str, str], note: Note) -> None:
    """Do the work in a context on the first visible device, unless `busy` has its UUID or PCI address."""
    cuda = Cuda(note, visible)
    device = cuda.device(0)
    identity = cuda.describe(device)
    note(**identity)
    for name in (visible or "", identity["uuid"], identity["pci_address"]):
        if name in busy:
            raise Busy(busy[name])
    cuda.open(device)
    work(cuda)


def on_each(
    work: Callable[[Cuda], None],
    devices: Optional[Sequence[str]],
    busy: Mapping[str, str],
    timeout: float,
    beside: Sequence[Job] = (),
) -> List[Record]:
    """Work on the devices with these UUIDs, or else on all that CUDA lists. Each gets a process, as MIG demands."""
    visible: Sequence[Optional[str]] = devices or []
    if not devices:
        listing = isolated([list_devices], timeout)[0]
        if listing["status"] != "passed":
            return [listing] + [{} for _job in beside]
        devices = [device["uuid"] for device in listing["devices"]]
        # Before driver 470 a MIG instance cannot be chosen by the UUID that CUDA gives, but it is listed alone.
        visible = [None] if len(devices) == 1 else devices
    jobs: List[Job] = [functools.partial(on_device, work, name, busy) for name in visible]
    records = isolated(jobs, timeout, beside)
    for record, uuid in zip(records, devices):
        record["uuid"] = uuid
    return records


def run(
    timeout: float = 60,
    devices: Optional[Sequence[str]] = None,
    busy: Optional[Mapping[str, str]] = None,
    ptx: Optional[str] = None,
) -> Record:
    records = on_each(functools.partial(add_vectors, ptx=ptx or VECTOR_ADD), devices, busy or {}, timeout)
    return {MARKER: 1, "uvm": os.path.exists(UVM_DEVICE), "devices": records}


def main() -> int:
    report = run(**(json.loads(sys.argv[1]) if len(sys.argv) > 1 else {}))
    sys.stdout.write(json.dumps(report) + "\n")
    return int(any(record["status"] == "failed" for record in report["devices"]))


if __name__ == "__main__":
    raise SystemExit(main())
