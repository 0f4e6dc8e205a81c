# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Why one of NVIDIA's installers failed, from its log or its output.

The closing lines of a failure are the same whatever the cause, and they name nouveau and gcc. So each table lists
what only one cause says, and the first row that matches wins.
"""

import re
from typing import Optional, Sequence, Tuple

from ..core.findings import Finding, finding

# The finding's id, what the installer says, and what we say
Cause = Tuple[str, str, str]

MAX_TEXT = 2 << 20

NO_SPACE = (
    "tmp-unusable",
    r"No space left on device|Ensure there is enough space in|[Nn]ot enough space",
    "The installer ran out of disk space.",
)
BEFORE_BUILD: Sequence[Cause] = (
    ("tmp-unusable", r"Temporary directory \S+ is not executable", "The installer cannot run in its temporary folder."),
    NO_SPACE,
    ("platform-unsupported", r"this \.run file is intended for the", "The installer is for another processor."),
    (
        "gpu-in-use",
        r"appears to (?:already be|be already) loaded(?!(?:[^\n]|\n )*\(Answer: Continue)",
        "NVIDIA's modules are in use and cannot be unloaded.",
    ),
    (
        "gpu-in-use",
        r"appear to be running an X server(?!(?:[^\n]|\n )*\(Answer: Continue)",
        "An X server is using the GPU.",
    ),
    (
        "driver-installs-mixed",
        r"presence of an alternate driver installation|already installed through the package manager",
        "The installer will not overwrite a driver that came from packages.",
    ),
    ("nouveau-bound", r"ERROR: The Nouveau kernel driver is currently in use", "nouveau holds the GPU."),
    (
        "build-tools-missing",
        r"Unable to find the development tool|libc header files|Failed to find dkms|please install libelf-dev",
        "A tool that builds the kernel module is missing.",
    ),
    (
        "kernel-headers-missing",
        r"Unable to find the kernel source tree|kernel source path '[^'\n]*' does not exist"
        r"|kernel header file '[^'\n]*' does not exist|[Yy]our kernel headers for kernel \S+ cannot be found",
        "The kernel's headers are not installed.",
    ),
    ("dkms-stale", r"Could not locate dkms\.conf file", "DKMS has an entry whose source is gone."),
)
BUILD: Sequence[Cause] = (
    NO_SPACE,
    (
        "compiler-mismatch",
        r"Failed CC version check|error: unrecognized command.line option|error: unknown argument"
        r"|(?:gcc|clang)[\w.-]*: (?:command )?not found|incompatible gcc/plugin versions",
        "The module must be built with the compiler that built the kernel.",
    ),
    (
        "driver-too-old-for-kernel",
        r"\.[ch]:\d+(?::\d+)?: (?:fatal )?error: |modpost: GPL-incompatible module|modpost: \S+ \S+ undefined!",
        "The driver's source does not compile against this kernel.",
    ),
)
AFTER_BUILD: Sequence[Cause] = (
    (
        "secure-boot-untrusted",
        r"not signed by a key that is trusted|Key was rejected by service|Required key not available",
        "The kernel refuses the module, because no key that it trusts has signed it.",
    ),
    ("gpu-off-bus", r"fallen off the bus", "A GPU has fallen off the PCI bus."),
    ("pci-bar-unassigned", r"BAR\d is 0M @ 0x0", "The firmware gave a GPU no address space."),
    ("nouveau-bound", r"is already bound to nouveau", "nouveau holds the GPU."),
    ("other-driver-bound", r"is already bound to \S+", "Another driver holds the GPU."),
    ("open-modules-required", r"requires use of the NVIDIA open kernel", "The GPU needs the open modules."),
    ("proprietary-modules-required", r"is not supported by open\b", "The GPU needs the proprietary modules."),
    (
        "driver-unsupported-gpu",
        r"supported through the NVIDIA \S+ [Ll]egacy|You do not appear to have an NVIDIA GPU supported by",
        "This driver does not support the GPU.",
    ),
    # From release 545 this is a warning, which the installer may have been told to pass over.
    ("nouveau-bound", r"Nouveau kernel driver is currently in use", "nouveau holds the GPU."),
    (
        "compiler-mismatch",
        r"ERROR: The CC version check failed",
        "The module must be built with the compiler that built the kernel.",
    ),
)
CUDA: Sequence[Cause] = (
    (
        "cuda-bundled-driver",
        r"Install of (?:driver component|\d{3}\.[\d.]+) failed|Driver: +Installation Failed",
        "The CUDA installer tried to install the driver that it carries, and failed.",
    ),
    NO_SPACE,
    (
        "build-tools-missing",
        r"Missing gcc|error while loading shared libraries: \S+|perl: (?:command )?not found|Can't locate \S+ in @INC",
        "A program or library that the CUDA installer needs is missing.",
    ),
    (
        "compiler-mismatch",
        r"[Uu]nsupported compiler|Failed to verify gcc version",
        "This CUDA release does not accept the node's gcc.",
    ),
)


def explain(text: str) -> Optional[Finding]:
    """The cause in nvidia-installer's log or the runfile's output, or None if it shows no known one."""
    text = text[-MAX_TEXT:]
    # A finished installation may have passed over warnings; only an untrusted signature leaves it useless.
    if re.search(r"is\s+now\s+complete", text) and "Installation has failed" not in text:
        return _first(AFTER_BUILD[:1], text) or explain_build(text)
    return _first(BEFORE_BUILD, text) or explain_build(text) or _first(AFTER_BUILD, text)


def explain_build(text: str) -> Optional[Finding]:
    """The cause in the output of a failed module build, such as DKMS's make.log."""
    found = _first(BUILD, text[-MAX_TEXT:])
    if found and found["id"] == "compiler-mismatch":
        compilers = re.findall(r"^\s*((?:gcc version|cc \(|The kernel was built by:|You are using:).*)", text, re.M)
        return finding(found["id"], found["message"], found["evidence"] + compilers[:2], severity="error")
    return found


def explain_cuda(text: str) -> Optional[Finding]:
    """The cause in the CUDA runfile's log or output. Its "Incomplete installation!" after --toolkit is no failure."""
    return _first(CUDA, text[-MAX_TEXT:])


def _first(causes: Sequence[Cause], text: str) -> Optional[Finding]:
    for kind, pattern, message in causes:
        # On a terminal the installer wraps its sentences.
        match = re.search(re.sub(r" (?![+)])", r"\\s+", pattern), text)
        if match:
            start = text.rfind("\n", 0, match.start()) + 1
            rest_of_line = text[match.end() :].partition("\n")[0]
            return finding(kind, message, [" ".join((text[start : match.end()] + rest_of_line).split())], None, "error")
    return None
