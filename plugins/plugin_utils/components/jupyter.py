# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans the Jupyter service."""

import ipaddress
import posixpath
import re
from collections.abc import Iterator
from typing import TypedDict

from ...module_utils.core.files import without_bom
from ...module_utils.core.findings import Problem, finding
from ..planner.component import Component, always
from ..planner.draft import Draft
from .containers import plan as containers
from .containers.engines import CLI

PUBLIC_KEY = re.compile(r"(ssh|ecdsa|sk)-[\w@.-]+ [A-Za-z0-9+/]+={0,2}( [^\n]*)?")
# Mounting one of these would hand the node to whoever has the token.
SYSTEM_FOLDERS = re.compile(r"/(bin|boot|dev|etc|lib|lib64|proc|run|sbin|sys|usr)(/.*)?|/(home|opt|root|var|var/lib)?")


class JupyterPlan(TypedDict):
    engine: str
    image: str
    # Empty for all.
    gpus: list[str]
    address: str
    port: int
    notebooks: str
    ssh_keys: list[str]
    ssh_port: int


def plan_jupyter(draft: Draft) -> None:
    settings, engine = draft.settings, containers.cli_engine(draft)
    if not engine:
        raise Problem("setting-invalid", "Jupyter needs Docker or podman, and the plan has neither.")
    section: JupyterPlan = {
        "engine": engine["name"],
        "image": draft.need_image(settings["jupyter_image"]),
        "gpus": _gpus(draft),
        "address": _address(draft),
        "port": _port(draft, "jupyter_port"),
        "notebooks": _notebooks(settings["jupyter_notebooks"]),
        "ssh_keys": _ssh_keys(settings["jupyter_ssh_keys"]),
        "ssh_port": _port(draft, "jupyter_ssh_port"),
    }
    draft.plan["jupyter"] = section
    if settings["jupyter_ssh_keys"] and settings["jupyter_ssh_port"] == settings["jupyter_port"]:
        raise Problem("setting-invalid", "jupyter_port and jupyter_ssh_port are the same.")
    if not draft.node.is_ours("jupyter"):
        draft.will("serve Jupyter")


def _gpus(draft: Draft) -> list[str]:
    wanted = [str(item).strip() for item in draft.settings["jupyter_gpus"]]
    if wanted in ([], ["all"]):
        return []
    present = draft.node.usable_gpus
    uuids = [item["uuid"] for gpu in present for item in [gpu, *(gpu.get("mig_devices") or ())] if item["uuid"]]
    known = [str(index) for index in range(len(present))] + uuids
    for item in wanted:
        # Before the driver runs, no UUID is known.
        if item not in known and (uuids or not re.fullmatch(r"(GPU|MIG)-[0-9a-f-]+", item)):
            raise Problem("setting-invalid", f"jupyter_gpus has {item!r}, and the node has no such GPU.", known)
    return wanted


def _address(draft: Draft) -> str:
    try:
        address = ipaddress.IPv4Address(draft.settings["jupyter_address"].strip())
    except ValueError as error:
        raise Problem("setting-invalid", "jupyter_address is not an IPv4 address.", [str(error)]) from None
    if not address.is_loopback:
        draft.findings.append(finding("jupyter-exposed", f"Jupyter listens on {address}, without encryption."))
    return str(address)


def _port(draft: Draft, name: str) -> int:
    if not 0 < draft.settings[name] < 65536:
        raise Problem("setting-invalid", f"{name} is {draft.settings[name]}, which is not a port.")
    return int(draft.settings[name])


def _notebooks(typed: str) -> str:
    folder = posixpath.normpath("/" + typed.strip().lstrip("/"))
    if not typed.strip().startswith("/") or re.search(r"[:,\n]", folder) or SYSTEM_FOLDERS.fullmatch(folder):
        message = f"jupyter_notebooks is {typed!r}; it must be the full path of a folder of its own, without : or ,."
        raise Problem("setting-invalid", message)
    return folder


def _ssh_keys(typed: list[str]) -> list[str]:
    keys = [without_bom(key).strip() for key in typed]
    for position, key in enumerate(keys, 1):
        if not PUBLIC_KEY.fullmatch(key):
            # The value is not shown, since it may be a private key.
            raise Problem("setting-invalid", f"Entry {position} of jupyter_ssh_keys is not one line of a .pub file.")
    return keys


def differences(draft: Draft) -> Iterator[str]:
    if not draft.node.is_ours("jupyter"):
        yield "it has no Jupyter service"


COMPONENT = Component(
    name="jupyter",
    roles=("jupyter",),
    borrows=("tensorflow_wheel",),
    sections={"jupyter": JupyterPlan | None},
    implies=("containers",),
    needs=always("containers", "driver"),
    after=("containers",),
    asks=always(CLI),
    plan=plan_jupyter,
    drift=differences,
)
