# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The Jupyter service's files, and the questions that are put to the running server."""

import hashlib
import http.client
import json
import re
import secrets
import shlex
import socket
from typing import Any, Dict, List, Optional

from ...core import commands
from ...core.files import read_text
from ...core.findings import Problem
from ...gpu import gpus
from ...system.host import Host
from ..containers import facts as containers
from ..containers.config_text import dig
from ..containers.wants import cdi_arguments, gpu_arguments

NAME = "gpufleet-jupyter"
FOLDER = "/etc/gpufleet/jupyter"
TOKEN_FILE = FOLDER + "/token"
SSH_FOLDER = FOLDER + "/ssh"
LABEL = "gpufleet.settings"
# It never changes, since systemd would need a reload, and that can cut containers off from their GPUs.
UNIT = """# Written by gpufleet.
[Unit]
Description=Jupyter with the node's GPUs
Wants=network-online.target
After=network-online.target docker.service nvidia-persistenced.service

[Service]
ExecStart=/bin/sh {0}/start
ExecStop=/bin/sh {0}/stop
KillMode=mixed
Delegate=yes
Restart=always
RestartSec=10

[Install]
WantedBy=multi-user.target
""".format(FOLDER)
SSHD_CONFIG = """# Written by gpufleet.
Port 2222
HostKey /etc/gpufleet-ssh/host_key
AuthorizedKeysFile /etc/gpufleet-ssh/authorized_keys
AuthenticationMethods publickey
PasswordAuthentication no
PermitRootLogin prohibit-password
Subsystem sftp internal-sftp
"""
SERVER = "exec jupyter notebook --ip=0.0.0.0 --port=8888 --no-browser --allow-root --notebook-dir=/tf/notebooks"
# A session gets the image's paths, without which it would not find CUDA.
SSHD = (
    "mkdir -p /run/sshd && /usr/sbin/sshd -f /etc/gpufleet-ssh/sshd_config"
    ' -o "SetEnv=PATH=$PATH LD_LIBRARY_PATH=$LD_LIBRARY_PATH"'
)


def token_for(given: Optional[str]) -> str:
    if given and not re.fullmatch(r"[\w.~-]{16,}", given.strip(), re.ASCII):
        raise Problem("setting-invalid", "jupyter_token needs at least 16 characters, of letters, digits and . _ ~ -")
    return (given or "").strip() or stored_token() or secrets.token_hex(24)


def stored_token() -> str:
    return (read_text(TOKEN_FILE) or "").strip().partition("=")[2]


def docker_devices(host: Host, wanted: List[str]) -> List[str]:
    """With --gpus alone, systemd does not know of the devices, and takes them away when it reloads."""
    found = containers.collect(host)["containers"]
    if dig(found, "engines", "docker", "live", "cdi") and found["cdi"]:
        return cdi_arguments(wanted)
    present = [gpu for gpu in gpus.collect(host) if gpu["minor"] is not None]
    minors = [
        gpu["minor"] for index, gpu in enumerate(present) if not wanted or {str(index), gpu["uuid"]} & set(wanted)
    ]
    nodes = ["/dev/nvidiactl", "/dev/nvidia-uvm"] + ["/dev/nvidia{0}".format(minor) for minor in minors]
    return gpu_arguments("docker", wanted) + ["--device=" + path for path in nodes]


def fingerprint(service: Dict[str, Any], image: str, token: str) -> str:
    """What only a restart can change. sshd reads its keys anew for each login."""
    fixed = dict(service, image=image, ssh_keys=bool(service["ssh_keys"]), token=token)
    return hashlib.sha256(json.dumps(fixed, sort_keys=True).encode()).hexdigest()[:16]


def scripts(service: Dict[str, Any], image: str, token: str) -> Dict[str, str]:
    engine, address = service["engine"], service["address"]
    argv = [engine, "run", "--rm", "--pull=never", "--name", NAME, "--shm-size=1g", "--env-file", TOKEN_FILE]
    argv += ["--label", "{0}={1}".format(LABEL, fingerprint(service, image, token))]
    argv += ["--publish", "{0}:{1}:8888".format(address, service["port"])]
    argv += ["--volume", service["notebooks"] + ":/tf/notebooks"] + (
        service.get("devices") or gpu_arguments(engine, service["gpus"])
    )
    command = SERVER
    if service["ssh_keys"]:
        argv += ["--publish", "{0}:{1}:2222".format(address, service["ssh_port"])]
        argv += [
            "--volume",
            SSH_FOLDER + ":/etc/gpufleet-ssh:ro",
            "--cap-add",
            "AUDIT_WRITE",
            "--cap-add",
            "SYS_CHROOT",
        ]
        command = "{0} && {1}".format(SSHD, SERVER)
    run = " ".join(shlex.quote(word) for word in argv + ["--entrypoint", "sh", image, "-c", command])
    return {
        "start": "# Written by gpufleet.\n{0} rm --force {1} >/dev/null 2>&1\nexec {2}\n".format(engine, NAME, run),
        "stop": "# Written by gpufleet.\nexec {0} stop {1}\n".format(engine, NAME),
    }


def running_fingerprint(engine: str) -> Optional[str]:
    template = '{{.State.Running}} {{index .Config.Labels "' + LABEL + '"}}'
    words = commands.run([engine, "container", "inspect", "--format", template, NAME], 120).stdout.split()
    return words[1] if words[:1] == ["true"] and len(words) == 2 else None


def is_on_its_port(service: Dict[str, Any]) -> bool:
    """Whether our container runs and holds the port, so that no other program can be listening there."""
    published = commands.run([service["engine"], "port", NAME, "8888/tcp"], 120).stdout.split()
    return bool(running_fingerprint(service["engine"])) and "{address}:{port}".format(**service) in published


def status_of(service: Dict[str, Any], token: Optional[str]) -> Optional[int]:
    address = "127.0.0.1" if service["address"] == "0.0.0.0" else service["address"]
    connection = http.client.HTTPConnection(address, service["port"], timeout=20)
    try:
        connection.request("GET", "/api/kernels", headers={"Authorization": "token " + token} if token else {})
        return connection.getresponse().status
    except (OSError, http.client.HTTPException):
        return None
    finally:
        connection.close()


def require_free_ports(service: Dict[str, Any]) -> None:
    for port in [service["port"]] + ([service["ssh_port"]] if service["ssh_keys"] else []):
        with socket.socket() as trial:
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                trial.bind((service["address"], port))
            except OSError as error:
                message = "Jupyter cannot listen on {0}:{1}: {2}.".format(service["address"], port, error.strerror)
                raise Problem(
                    "jupyter-failed", message, fix="Choose another jupyter_port or jupyter_ssh_port."
                ) from None


def last_log(token: str) -> List[str]:
    said = commands.run(["journalctl", "--unit", NAME, "--lines=15", "--no-pager", "--output=cat"], 60)
    return [line.replace(token, "***") for line in said.tail()]
