# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Declaring the GPUs' settings on a node, and giving it back those that it had."""

from typing import Any, Dict, Mapping, cast

from ...core.changes import Changes
from ...core.deleting import delete
from ...core.files import write_atomically
from ...core.findings import Problem
from ...core.trust import python_for_root
from ...gpu.settings import apply, declared
from ...gpu.settings.wanted import WORDS, Card, Wanted
from ...system import modules
from ...system.host import Host
from .facts import LAYOUT_UNTOLD

NAME = "gpu_settings"
UNITS, UNIT = "/etc/systemd/system/", "gpufleet-gpu-settings.service"
# It starts no other service: one that is ordered after it would wait for it for ever.
UNIT_TEXT = f"""# Written by gpufleet.
[Unit]
Description=Give the GPUs their power limits, clocks, modes and MIG layout
After=gpufleet-nvidia-devices.service nvidia-persistenced.service nvidia-fabricmanager.service
Before=nvidia-cdi-refresh.service nvidia-dcgm.service dcgm.service nvsm.service gpufleet-health.service
Before=docker.service containerd.service crio.service podman-restart.service kubelet.service slurmd.service
Before=k3s.service k3s-agent.service rke2-server.service rke2-agent.service

[Service]
Type=oneshot
RemainAfterExit=yes
TimeoutStartSec=720
ExecStart={declared.PROGRAM}
ExecStart=-/usr/bin/env nvidia-smi -L

[Install]
WantedBy=multi-user.target
"""


def install(archive: bytes, asked: Mapping[str, Wanted], check_mode: bool) -> Dict[str, Any]:
    """Only settings that have taken effect are kept for the next boot."""
    wanted = declared.ours(asked, declared.mig_manager(Host()))
    cards = apply.read() if not check_mode or modules.is_driver_loaded(Host()) else {}
    planned = apply.to_do(cards, wanted)
    absent = sorted(wanted.keys() - cards.keys())
    if absent and not check_mode:
        raise Problem("gpu-setting-failed", "The driver does not list every GPU that has settings.", absent)
    diff = {"prepared": "".join(line + "\n" for line in apply.described(cards, planned))}
    changes = Changes(NAME, check_mode, replace=False)
    changes.claim("units", UNIT)
    changes.place(declared.PROGRAM, f"#!{python_for_root()} -IS\n".encode() + archive, 0o755)
    changes.write(UNITS + UNIT, UNIT_TEXT)
    changes.link(UNITS + "multi-user.target.wants/" + UNIT, UNITS + UNIT)
    divides = apply.divides(planned)
    if not check_mode:
        _keep_originals(cards, wanted)
        if divides:
            write_atomically(LAYOUT_UNTOLD, b"")
        cards = apply.apply(wanted).cards
    for address in (address for address in cards if "instances" in wanted.get(address, ())):
        # Slurm's files name the instances' places, so a boot has to choose the same ones.
        wanted[address]["layout"] = cards[address]["now"]["layout"]
    changes.edit(declared.FILE, declared.as_text(wanted))
    result = changes.result()
    return {
        "changed": result["changed"] or bool(planned),
        "diff": [diff, *result["diff"]],
        "divided": divides or Host().exists(LAYOUT_UNTOLD),
        "reminder": LAYOUT_UNTOLD,
    }


def withdraw() -> None:
    """A card that has left the node is forgotten."""
    originals = declared.ours(declared.stored(declared.ORIGINALS), declared.mig_manager(Host()))
    if originals and modules.is_driver_loaded(Host()):
        apply.apply({address: originals.get(card["uuid"], Wanted()) for address, card in apply.read().items()})
    delete(declared.ORIGINALS)
    delete(LAYOUT_UNTOLD)


def _keep_originals(cards: Mapping[str, Card], wanted: Mapping[str, Wanted]) -> None:
    originals = declared.stored(declared.ORIGINALS)
    for address, own in wanted.items():
        now = cards[address]["now"]
        keys = [key for key in WORDS if key in own or (key == "layout" and "mig" in own and now["mig"])]
        first = originals.get(cards[address]["uuid"], Wanted())
        found = {key: now[key] for key in keys if now[key] is not None and (key != "layout" or "mig" not in first)}
        originals[cards[address]["uuid"]] = cast(Wanted, {**found, **first})
    write_atomically(declared.ORIGINALS, declared.as_text(originals).encode())
