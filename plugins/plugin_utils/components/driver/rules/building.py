# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What would stop the next build of the module. Nothing here is an error: the missing module is."""

from collections.abc import Iterator

from .....module_utils.core.findings import Finding, finding
from .....module_utils.core.versions import leading
from ....core.node import Node


def findings(node: Node) -> Iterator[Finding]:
    if conflicts := node.system["repository_conflicts"]:
        yield _warning("repository-conflict", "apt lists a repository with two keys, and so refuses to run.", conflicts)
    if retired := node.system["retired_repositories"]:
        yield _warning("build-tools-missing", "yum still asks CentOS's mirror list, which is gone.", retired)
    # Packages of finished modules, and drivers that came some other way, are never built here.
    if node.driver["dkms"] or node.driver["install_method"] in ("runfile", "mixed"):
        yield from _headers(node)
        yield from _tools(node)
        yield from _compiler(node)
    needs_runfile = node.driver["install_method"] == "runfile" and not (
        node.driver["module_path"] or node.driver["dkms"]
    )
    if needs_runfile and node.system["disks"]["/tmp"]["noexec"]:
        yield _warning("tmp-unusable", "The runfile has to run again, and /tmp is mounted noexec.")


def _headers(node: Node) -> Iterator[Finding]:
    release = node.kernel["release"]
    if node.kernel["headers"]:
        return
    evidence = [f"/lib/modules/{release}/build is missing"]
    evidence += [f"Kernel {kernel['release']} has them" for kernel in node.kernel["installed"] if kernel["headers"]]
    kind = "kernel-headers-third-party" if ".elrepo." in release else "kernel-headers-missing"
    yield _warning(kind, f"Kernel {release} has no headers, so the module cannot be built for it.", evidence)


def _tools(node: Node) -> Iterator[Finding]:
    missing = [] if node.system["tools"]["make"] else ["make"]
    missing += [] if node.system["compilers"] else ["a C compiler"]
    if missing:
        yield _warning("build-tools-missing", f"The module cannot be built again without {' and '.join(missing)}.")


def _compiler(node: Node) -> Iterator[Finding]:
    """Any installed compiler of the kernel's major version will do, since the build can be pointed at it."""
    family, version = node.kernel["compiler"], node.kernel["compiler_version"]
    compilers = node.system["compilers"]
    majors = {(compiler["family"], leading(compiler["version"], 1)) for compiler in compilers}
    if version and compilers and (family, leading(version, 1)) not in majors:
        has = f"{compilers[0]['family']} {compilers[0]['version']}"
        evidence = [f"{compiler['path']} is {compiler['version']}" for compiler in compilers]
        yield _warning("compiler-mismatch", f"The kernel was built with {family} {version}, but cc is {has}.", evidence)


def _warning(kind: str, message: str, evidence: list[str] | None = None) -> Finding:
    return finding(kind, message, evidence or (), severity="warning")
