#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: download
short_description: (Internal) Get a file onto a node, checked against its SHA-256
description:
  - Keeps the file in C(/var/cache/gpufleet/downloads). A good copy there needs no network.
  - Makes four attempts, and continues a download that broke off. A failure leaves no file.
  - With C(gpufleet_download_on_controller) the controller fetches the file once and sends it to each node.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.sources, gpufleet.stack.common.internal]
options:
  artifact:
    description:
      - The file's C(name), C(url) and C(sha256), as the plan lists them.
      - The address C(pypi:NAME==VERSION) is taken from C(MIRROR/pypi/FILE), or else through the controller's pip.
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Fetch the installers of the missing CUDA toolkits ahead of time
  gpufleet.stack.download:
    artifact: "{{ item.artifact }}"
  loop: "{{ gpufleet_plan.toolkits | selectattr('install') | list }}"
"""

RETURN = r"""
path:
  description: Where the file is on the node.
  type: str
  returned: success
"""

import os
from typing import Any, Dict, Optional

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core import trust
from ..module_utils.core.ledger import DOWNLOADS
from ..module_utils.core.outcome import finish
from ..module_utils.sources.fetch import fetch_file, is_good, keep, make_readable_folder
from ..module_utils.sources.inbox import SOURCE_OPTIONS, Inbox, with_sources
from ..module_utils.sources.mirror import mirror_of, mirrored


def download(params: Dict[str, Any], check_mode: bool, inbox: Optional[Inbox]) -> Dict[str, Any]:
    name, sha256 = params["artifact"]["name"], params["artifact"]["sha256"]
    path = os.path.join(DOWNLOADS, name)
    if not check_mode:
        make_readable_folder(os.path.dirname(path))
        # Or the file could be exchanged between its check and its use.
        trust.require(path if os.path.exists(path) else os.path.dirname(path))
    if sha256 and is_good(path, sha256):
        return {"changed": False, "path": path}
    if check_mode:
        return {"changed": True, "path": path}
    if inbox:
        inbox.require([name])
        os.chown(inbox.path(name), os.geteuid(), os.getegid())
        keep(inbox.path(name), path, sha256, "sent by the controller")
    else:
        fetch_file(mirrored(params["artifact"]["url"], mirror_of(params)), path, sha256)
    return {"changed": True, "path": path}


def main() -> None:
    options = {"artifact": {"type": "dict", "required": True}}
    module = AnsibleModule(argument_spec=dict(SOURCE_OPTIONS, **options), supports_check_mode=True)
    finish(module, lambda: with_sources(module.params, lambda inbox: download(module.params, module.check_mode, inbox)))


if __name__ == "__main__":
    main()
