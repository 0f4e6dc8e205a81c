#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: module_signing
short_description: (Internal) Give DKMS a key to sign the driver with
description:
  - Stores the given pair, or makes one if there is none, and fails with the steps to enrol it if the kernel would
    not trust it.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.common.internal]
options:
  place:
    description: Where the C(key) and the C(certificate) belong, whether signatures are C(enforced), and whether
      DKMS looks at that C(fixed) place by itself.
    type: dict
    required: true
  private_key:
    description: The site's key, in PEM.
    type: str
  certificate:
    description: Its certificate, in PEM.
    type: str
"""

EXAMPLES = r"""
- name: Sign with a generated key
  gpufleet.stack.module_signing:
    place: {key: /var/lib/gpufleet/signing/mok.key, certificate: /var/lib/gpufleet/signing/mok.der, enforced: true}
"""

RETURN = r"""#"""

from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.driver.signing import prepare
from ..module_utils.core.changes import Changes
from ..module_utils.core.outcome import finish


def apply(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    return prepare(params["place"], params["private_key"], params["certificate"], Changes("driver", check_mode))


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "place": {"type": "dict", "required": True},
            "private_key": {"type": "str", "no_log": True},
            "certificate": {"type": "str"},
        },
        required_together=[("private_key", "certificate")],
        supports_check_mode=True,
    )
    finish(module, lambda: apply(module.params, module.check_mode))


if __name__ == "__main__":
    main()
