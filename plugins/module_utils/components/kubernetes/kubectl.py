# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Running kubectl with one kubeconfig, on a control-plane node or on the controller."""

import os
from typing import Optional, Sequence

from ...core import commands
from .kubeadm import ADMIN_KUBECONFIG

NO_CONTROL_PLANE = 125


def as_administrator(arguments: Sequence[str], stdin: Optional[str], timeout: float) -> commands.Result:
    if not os.path.exists(ADMIN_KUBECONFIG):
        return commands.Result(["kubectl"], NO_CONTROL_PLANE, "", ADMIN_KUBECONFIG + " does not exist.")
    # The cache would otherwise appear in root's home, even under --check.
    return call(ADMIN_KUBECONFIG, ["--cache-dir=/run/gpufleet-kubectl"] + list(arguments), stdin, timeout)


def call(kubeconfig: str, arguments: Sequence[str], stdin: Optional[str], timeout: float) -> commands.Result:
    return commands.run(["kubectl", "--kubeconfig=" + kubeconfig] + list(arguments), timeout, stdin=stdin)
