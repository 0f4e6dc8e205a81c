#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: image
short_description: (Internal) Make a container image present in docker, podman or containerd
description:
  - An image that is present needs no network. Otherwise the engine pulls it, with its own logins and mirrors.
  - With C(gpufleet_mirror) the registry is first looked for at C(MIRROR/HOST/v2).
  - containerd gets the image in the namespace C(k8s.io), where the kubelet looks.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.sources, gpufleet.stack.common.internal]
options:
  reference:
    description: The image, with a tag or a digest.
    type: str
    required: true
  engine:
    description: Whose store is to have it.
    type: str
    choices: [docker, podman, containerd]
    required: true
  component:
    description: The component under which the node's ledger lists an image that was added, for C(uninstall).
    type: str
    default: containers
  address:
    description: containerd's socket, if it is not the usual one.
    type: str
"""

EXAMPLES = r"""
- name: Fetch the image that proves the GPUs
  gpufleet.stack.image:
    reference: docker.io/library/python:3.12-slim
    engine: docker
    component: containers
"""

RETURN = r"""
reference:
  description: The name to run. An image that is pinned by digest and came as an archive has a tag made of its digest.
  type: str
  returned: success
"""

import contextlib
import os
import platform
from typing import Any, Dict, Optional

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.core.findings import Problem
from ..module_utils.core.ledger import CACHE_DIR, Ledger
from ..module_utils.core.outcome import finish
from ..module_utils.sources.engines import ENGINES, Store
from ..module_utils.sources.fetch import http_error
from ..module_utils.sources.inbox import SOURCE_OPTIONS, Inbox, with_sources
from ..module_utils.sources.mirror import mirror_of
from ..module_utils.sources.registry import Image, parse_image, save_image

OPTIONS = {
    "reference": {"type": "str", "required": True},
    "engine": {"type": "str", "required": True, "choices": ENGINES},
    "component": {"type": "str", "default": "containers"},
    "address": {"type": "str"},
}


def fetch_and_load(store: Store, image: Image, mirror: Optional[str]) -> None:
    """The engine still gets its turn where only it can succeed: a private image, or one that the mirror lacks."""
    archive = os.path.join(CACHE_DIR, "downloads", ".image-{0}.tar".format(os.getpid()))
    try:
        save_image(image, platform.machine(), archive, mirror)
        store.load(image, archive)
    except Problem as problem:
        error = http_error(problem)
        if not error or error.code not in (401, 403, 404):
            raise
        store.pull(image)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(archive)


def apply(params: Dict[str, Any], check_mode: bool, inbox: Optional[Inbox]) -> Dict[str, Any]:
    image, store = parse_image(params["reference"]), Store(params["engine"], params["address"])
    name = store.find(image)
    if name or check_mode:
        return {"changed": not name, "reference": name or image.canonical}
    if inbox:
        inbox.require(["image.tar"])
    Ledger().add(params["component"], "images", ["{0} {1}".format(store.engine, image.canonical)])
    if inbox:
        store.load(image, inbox.path("image.tar"))
    elif params["mirror"] or (params["proxy"] and store.engine == "docker"):
        fetch_and_load(store, image, mirror_of(params))
    else:
        store.pull(image)
    name = store.find(image)
    if not name:
        raise Problem("image-failed", "{0} reported success, but lacks {1}.".format(store.engine, image.canonical))
    return {"changed": True, "reference": name}


def main() -> None:
    module = AnsibleModule(argument_spec=dict(SOURCE_OPTIONS, **OPTIONS), supports_check_mode=True)
    finish(module, lambda: with_sources(module.params, lambda inbox: apply(module.params, module.check_mode, inbox)))


if __name__ == "__main__":
    main()
