#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: bundle_packages
short_description: (Internal) Collect one platform's packages, with their dependencies, into a bundle
description:
  - Runs on a connected machine of that platform, with its repositories and those of the plan, and does not change it.
  - The action plugin brings the packages to C(gpufleet_bundle) on the controller, as a small repository.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.sources, gpufleet.stack.common.internal]
options:
  order:
    description: One of the C(orders) that M(gpufleet.stack.bundle) returns.
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Plan the saved nodes
  gpufleet.stack.bundle:
    state: planned
  register: planned

- name: Collect the packages of each platform
  gpufleet.stack.bundle_packages:
    order: "{{ item }}"
  loop: "{{ planned.orders }}"
  delegate_to: "{{ item.builder }}"
"""

RETURN = r"""
resolved:
  description: The requests whose packages are in the bundle.
  type: list
  elements: str
  returned: success
key:
  description: The platform.
  type: str
  returned: success
"""

import os
import platform
import tarfile
import tempfile
from typing import Any, Dict, Optional

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.deleting import delete
from ..module_utils.core.files import read_text
from ..module_utils.core.findings import Problem, finding
from ..module_utils.core.outcome import finish
from ..module_utils.core.versions import belongs_to
from ..module_utils.sources.bundle_packages import collector_for
from ..module_utils.sources.fetch import fetch_file
from ..module_utils.sources.inbox import SOURCE_OPTIONS, with_sources
from ..module_utils.sources.manager import Unavailable
from ..module_utils.sources.mirror import mirror_of, mirrored
from ..module_utils.sources.repositories import Repository
from ..module_utils.system.machine import parse_os_release


def require_platform(order: Dict[str, Any]) -> None:
    wanted, release = order["platform"], parse_os_release(read_text("/etc/os-release") or "")
    have = (release.get("ID"), release.get("VERSION_ID", ""), platform.machine())
    if (have[0], have[2]) != (wanted["id"], wanted["architecture"]) or not belongs_to(have[1], wanted["version"]):
        raise Problem(
            "bundle-unusable",
            "The packages of {0} cannot be collected on {1}, which is {2}-{3}-{4}.".format(
                order["key"], order["builder"], *have
            ),
            fix="Put a connected machine or container of that platform in the inventory, and name it: "
            "bundle_builders: {{{0}: HOST}}".format(order["key"]),
        )


def collect(order: Dict[str, Any], mirror: Optional[str], scratch: str) -> Dict[str, Any]:
    collector = collector_for(order["platform"], scratch, [Repository(item, mirror) for item in order["repositories"]])
    local = {}
    for request, artifact in order["files"].items():
        local[request] = os.path.join(scratch, "files", artifact["name"])
        fetch_file(mirrored(artifact["url"], mirror), local[request], artifact["sha256"])
    resolved, findings = [], []
    for group in order["groups"]:
        try:
            collector.collect([local.get(name, name) for name in group["names"]], group["pin"], order["installed"])
            resolved += group["names"]
        except Unavailable as problem:
            if not group["optional"]:
                raise
            message = "The bundle lacks {0}: {1}".format(group["optional"], problem)
            findings.append(finding("bundle-incomplete", message, problem.finding["evidence"], severity="warning"))
    collector.write_index()
    descriptor, archive = tempfile.mkstemp(prefix="gpufleet-bundle-", suffix=".tar", dir="/var/tmp")
    with os.fdopen(descriptor, "wb") as stream, tarfile.open(fileobj=stream, mode="w", dereference=True) as tar:
        tar.add(collector.output, ".")
    os.chmod(archive, 0o644)
    return {"changed": False, "key": order["key"], "resolved": resolved, "archive": archive, "findings": findings}


def apply(params: Dict[str, Any]) -> Dict[str, Any]:
    require_platform(params["order"])
    scratch = tempfile.mkdtemp(prefix="gpufleet-bundle-", dir="/var/tmp")
    try:
        return collect(params["order"], mirror_of(params), scratch)
    finally:
        delete(scratch)


def main() -> None:
    module = AnsibleModule(argument_spec=dict(SOURCE_OPTIONS, order={"type": "dict", "required": True}))
    finish(module, lambda: with_sources(module.params, lambda _inbox: apply(module.params)))


if __name__ == "__main__":
    main()
