#!/usr/bin/python
# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
module: jupyter_service
short_description: (Internal) Run a Jupyter image as a service, behind a token
description:
  - The token is kept in C(/etc/gpufleet/jupyter/token), for root only, and is never returned.
  - The module ends by proving that the server refuses a request without the token and answers one with it.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [gpufleet.stack.common, gpufleet.stack.sources, gpufleet.stack.common.internal]
options:
  service:
    description: C(gpufleet_plan.jupyter).
    type: dict
    required: true
  image:
    description: The name under which the engine has the image.
    type: str
  state:
    description: V(proved) only asks the running server.
    type: str
    choices: [started, proved]
    default: started
  token:
    description: Filled in by the action plugin, from C(jupyter_token). Without one, the node makes its own.
    type: str
  allow_restart:
    description: Restart a running server whose settings have changed, which ends its kernels.
    type: bool
    default: false
  timeout:
    description: Seconds to wait for the server's first answer.
    type: int
    default: 300
"""

EXAMPLES = r"""
- name: Serve Jupyter
  gpufleet.stack.jupyter_service:
    service: "{{ gpufleet_plan.jupyter }}"
    image: "{{ gpufleet_plan.jupyter.image }}"
"""

RETURN = r"""
paths:
  description: The paths that changed.
  type: list
  elements: str
  returned: success
proofs:
  description: That the server asks for the token.
  type: list
  elements: dict
  returned: unless in check mode
"""

import hashlib
import os
import time
from typing import Any, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.components.jupyter import service as jupyter
from ..module_utils.components.jupyter.service import FOLDER, NAME, SSH_FOLDER
from ..module_utils.core import commands
from ..module_utils.core.changes import Changes
from ..module_utils.core.findings import Problem, finding, proof
from ..module_utils.core.outcome import finish
from ..module_utils.sources.fetch import proxy_variables
from ..module_utils.sources.inbox import SOURCE_OPTIONS
from ..module_utils.system.host import Host

UNIT_FILE = "/etc/systemd/system/{0}.service".format(NAME)
FAILED = "jupyter-failed"
ADD_SSHD = (
    "[ -x /usr/sbin/sshd ] || { apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install --yes"
    " --no-install-recommends openssh-server && rm -rf /etc/ssh/ssh_host_* /var/lib/apt/lists/*; }"
)


def image_with_sshd(params: Dict[str, Any], changes: Changes) -> str:
    """The proxy is given only to the one command, so the new image does not hold it."""
    engine, helper = params["service"]["engine"], NAME + "-setup"
    image = "localhost/{0}-ssh:{1}".format(NAME, hashlib.sha256(params["image"].encode()).hexdigest()[:12])
    if changes.check_mode or commands.run([engine, "image", "inspect", image], 120).ok:
        return image
    changes.claim("images", "{0} {1}".format(engine, image))
    proxy = proxy_variables(params["proxy"], params["no_proxy"])
    start = ["run", "--detach", "--pull=never", "--name", helper, "--entrypoint", "sleep", params["image"], "3600"]
    install = ["exec"] + ["--env=" + name for name in proxy] + [helper, "sh", "-c", ADD_SSHD]
    commands.run([engine, "rm", "--force", helper], 120)
    try:
        for argv, env in ((start, {}), (install, proxy), (["commit", helper, image], {})):
            commands.require(commands.run([engine] + argv, 1800, env), FAILED, "sshd could not be added to the image.")
    finally:
        commands.run([engine, "kill", helper], 120)
        commands.run([engine, "rm", "--force", helper], 120)
    return image


def write_ssh_files(service: Dict[str, Any], changes: Changes) -> None:
    changes.edit(SSH_FOLDER + "/authorized_keys", "".join(key + "\n" for key in service["ssh_keys"]), 0o600)
    changes.write(SSH_FOLDER + "/sshd_config", jupyter.SSHD_CONFIG)
    if service["ssh_keys"] and not os.path.exists(SSH_FOLDER + "/host_key") and not changes.check_mode:
        commands.require(commands.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", SSH_FOLDER + "/host_key"]))


def start(params: Dict[str, Any], check_mode: bool) -> Dict[str, Any]:
    service, changes = params["service"], Changes("jupyter", check_mode)
    if service["engine"] == "docker":
        service = dict(service, devices=jupyter.docker_devices(Host(), service["gpus"]))
    token, running = jupyter.token_for(params["token"]), jupyter.running_fingerprint(service["engine"])
    if not commands.run(["systemctl", "is-enabled", NAME]).ok and not running:
        jupyter.require_free_ports(service)
    changes.claim("trees", FOLDER)
    changes.claim("units", NAME + ".service")
    image = image_with_sshd(params, changes) if service["ssh_keys"] else params["image"]
    # Also while a restart is pending, so that a key that was taken out of the list stops working.
    write_ssh_files(service, changes)
    is_current = running == jupyter.fingerprint(service, image, token)
    if running and not is_current and not params["allow_restart"]:
        message = "Jupyter keeps its old settings, since a restart would end its kernels."
        return dict(changes.result(), findings=[finding("jupyter-restart-needed", message)])
    changes.write(jupyter.TOKEN_FILE, "JUPYTER_TOKEN={0}\n".format(token), 0o600, secret=True)
    for name, text in sorted(jupyter.scripts(service, image, token).items()):
        changes.write(os.path.join(FOLDER, name), text)
    changes.write(UNIT_FILE, jupyter.UNIT)
    changes.link("/etc/systemd/system/multi-user.target.wants/{0}.service".format(NAME), UNIT_FILE)
    if check_mode:
        return dict(changes.result(), changed=bool(changes.paths) or not is_current)
    if not is_current:
        # The notebooks are the users', so they stay out of the ledger and survive an uninstall.
        os.makedirs(service["notebooks"], 0o755, exist_ok=True)
        commands.require(commands.run(["systemctl", "restart", NAME], 300), FAILED)
    return dict(changes.result(), changed=bool(changes.paths) or not is_current, **prove(service, params["timeout"]))


def prove(service: Dict[str, Any], timeout: float) -> Dict[str, Any]:
    token, deadline = jupyter.stored_token(), time.monotonic() + timeout
    stranger = jupyter.status_of(service, None)
    while stranger is None and time.monotonic() < deadline and commands.run(["systemctl", "is-active", NAME]).ok:
        time.sleep(1)
        stranger = jupyter.status_of(service, None)
    if stranger is None:
        raise Problem(
            FAILED, "Jupyter does not answer on port {0}.".format(service["port"]), jupyter.last_log(token or "\0")
        )
    if not jupyter.is_on_its_port(service):
        message = "What answers on port {0} is not gpufleet's Jupyter, so it was not given the token."
        raise Problem(FAILED, message.format(service["port"]), fix="Stop that program, or choose another jupyter_port.")
    owner = jupyter.status_of(service, token)
    if stranger not in (401, 403) or owner != 200:
        message = "Jupyter answers {0} without the token and {1} with it, not 403 and 200.".format(stranger, owner)
        raise Problem(FAILED, message)
    return {
        "proofs": [proof("jupyter", "port {0}".format(service["port"]), "passed", "It answers only with the token.")]
    }


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "service": {"type": "dict", "required": True},
            "image": {"type": "str"},
            "state": {"type": "str", "default": "started", "choices": ["started", "proved"]},
            "token": {"type": "str", "no_log": True},
            "allow_restart": {"type": "bool", "default": False},
            "timeout": {"type": "int", "default": 300},
            **SOURCE_OPTIONS,
        },
        required_if=[("state", "started", ["image"])],
        supports_check_mode=True,
    )
    params = module.params
    if params["state"] == "proved":
        finish(module, lambda: prove(params["service"], params["timeout"]))
    finish(module, lambda: start(params, module.check_mode))


if __name__ == "__main__":
    main()
