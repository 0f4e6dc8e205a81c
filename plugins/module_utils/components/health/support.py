# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The node's part of an archive for a vendor: the output of NVIDIA's and the kernel's own tools."""

import base64
import os
import tempfile
import zlib
from typing import Dict, List, Optional, Sequence

from ...core.commands import Result, run, which
from ...core.ledger import read_bytes
from ...core.typed import TypedDict
from ...gpu import smi
from ...system.host import Host
from ..jupyter.service import stored_token

BUG_REPORT = "nvidia-bug-report.sh"
MAX_BYTES = 64 << 20
# It runs some hundred commands, many of them once for each GPU.
BUG_REPORT_PATIENCE = 5


class Part(TypedDict):
    name: str
    # Packed with zlib, in base64.
    content: str
    # Why it is missing or cut short.
    trouble: Optional[str]


def collect(timeout: float) -> Dict[str, List[Part]]:
    """The log goes first, before any tool adds to it. A driver that has hung once is not asked again."""
    journal = ["journalctl", "--dmesg", "--quiet", "--no-pager", "--output=short-iso"]
    parts = [
        _of_command("kernel.log", run(["dmesg"], timeout)),
        _of_command("kernel-journal.log", run(journal + ["--boot"], timeout)),
        _of_command("kernel-journal-previous-boot.log", run(journal + ["--boot=-1"], timeout)),
    ]
    host = Host(timeout=timeout)
    status = smi.query(host)["state"]["status"]
    for name, arguments in (("nvidia-smi-q.txt", ["-q"]), ("nvidia-smi-nvlink.txt", ["nvlink", "-s"])):
        if status in ("hung", "not-run", "absent"):
            why = {"hung": "it hangs", "not-run": "the driver is not loaded", "absent": "it is not installed"}[status]
            parts.append(_part(name, "", "nvidia-smi was not run: " + why))
        else:
            parts.append(_of_command(name, smi.run(host, *arguments)))
    return {"parts": parts + [_bug_report(timeout * BUG_REPORT_PATIENCE, ["--safe-mode"] * (status == "hung"))]}


def _bug_report(timeout: float, options: Sequence[str]) -> Part:
    name = "nvidia-bug-report.log"
    if not which(BUG_REPORT):
        return _part(name, "", BUG_REPORT + " is not installed")
    with tempfile.TemporaryDirectory(prefix="gpufleet-support-") as folder:
        result = run([BUG_REPORT, *options], timeout, cwd=folder)
        path = os.path.join(folder, name)
        content = read_bytes(path) or _gunzip(read_bytes(path + ".gz") or b"")
    trouble = _trouble(result) or (
        f"only its first {MAX_BYTES >> 20} MiB were kept" if len(content) >= MAX_BYTES else None
    )
    return _part(
        name, content[:MAX_BYTES].decode("utf-8", "replace"), trouble or (None if content else "it wrote nothing")
    )


def _gunzip(packed: bytes) -> bytes:
    """The script appends one gzip stream to another, and if it was stopped the last is cut short."""
    content = bytearray()
    while packed and len(content) < MAX_BYTES:
        stream = zlib.decompressobj(zlib.MAX_WBITS | 16)
        try:
            content += stream.decompress(packed, MAX_BYTES - len(content))
        except zlib.error:
            break
        packed = stream.unused_data
    return bytes(content)


def _of_command(name: str, result: Result) -> Part:
    return _part(name, result.output, _trouble(result))


def _trouble(result: Result) -> Optional[str]:
    return None if result.ok else " ".join(result.tail(1)) or f"exit status {result.rc}"


def _part(name: str, text: str, trouble: Optional[str]) -> Part:
    token = stored_token()
    content = zlib.compress((text.replace(token, "***") if token else text).encode())
    return {"name": name, "content": base64.b64encode(content).decode(), "trouble": trouble}
