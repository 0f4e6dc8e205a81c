# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Putting the watch on the node, seeing it run once, and taking away what it leaves behind."""

import contextlib
import os
from typing import Any, Dict, List

from ...core import trust
from ...core.changes import Changes, is_mask
from ...core.commands import require, run
from ...core.deleting import delete
from ...core.files import read_text
from ...core.findings import Problem
from ...core.services import is_active
from ...gpu import cards
from ...gpu.cards import CardRecord
from ...system.host import Host
from . import acting, settings, state, watch
from .settings import METRICS_FILE, PROGRAM, SERVICE, SETTINGS, TIMER, Folders, Settings
from .store import Store

UNITS = "/etc/systemd/system/"
# They never change, since systemd would need a reload, and that can cut containers off from their GPUs.
UNIT_TEXTS = {
    SERVICE: f"""# Written by gpufleet.
[Unit]
Description=Check the health of the GPUs
After=nvidia-persistenced.service

[Service]
Type=oneshot
ExecStart={PROGRAM}
SuccessExitStatus=1 2
TimeoutStartSec=900
TimeoutStopSec=5
""",
    TIMER: """# Written by gpufleet.
[Unit]
Description=Check the health of the GPUs each minute

[Timer]
OnActiveSec=30
OnUnitInactiveSec=60
AccuracySec=1

[Install]
WantedBy=timers.target
""",
}
RUN_SECONDS = 960


def install(archive: bytes, wanted: Settings, known: List[CardRecord], check_mode: bool) -> Dict[str, Any]:
    changes = Changes("health", check_mode, replace=False)
    changes.claim("units", TIMER, SERVICE)
    metrics = _metrics_file()
    changes.write(SETTINGS, settings.as_text(wanted))
    changes.place(PROGRAM, f"#!{trust.python_for_root()} -IS\n".encode() + archive, 0o755)
    for name, text in UNIT_TEXTS.items():
        changes.write(UNITS + name, text)
    timed = not is_mask(UNITS + TIMER)
    if timed:
        changes.link(UNITS + "timers.target.wants/" + TIMER, UNITS + TIMER)
    idle = timed and not is_active(TIMER)
    result = dict(changes.result(), changed=bool(changes.paths) or idle)
    if check_mode:
        return result
    if metrics != _metrics_file():
        delete(metrics)
    learnt = _learn(known)
    if wanted["action"] == "drain":
        _rehearse()
    if result["changed"] or learnt:
        _run_once(timed)
    return dict(result, changed=result["changed"] or learnt)


def withdraw() -> None:
    """The records stay, as does the last verdict until the next boot. The metrics would raise an alert for ever."""
    delete(_metrics_file())


def _metrics_file() -> str:
    folder = None
    with contextlib.suppress(ValueError):
        folder = settings.parse(read_text(SETTINGS) or "{}")["metrics_dir"]
    return os.path.join(folder or Folders().state, METRICS_FILE)


def _learn(known: List[CardRecord]) -> bool:
    """Add what these cards went through in other nodes."""
    if not known:
        return False
    with watch.alone(Folders().run, RUN_SECONDS) as alone:
        if not alone:
            raise Problem("node-locked", "A check of gpufleet-health does not end.")
        store, learnt = Store(Folders().state), False
        for record in known:
            own = store.card(record["uuid"])
            whole = cards.merged(own, record)
            learnt, own["entries"] = learnt or whole["entries"] != own["entries"], whole["entries"]
        store.save_cards()
    return learnt


def _rehearse() -> None:
    for name, scheduler in acting.schedulers(Host()).items():
        try:
            scheduler.rehearse()
        except Problem as problem:
            evidence = [problem.finding["message"], *problem.finding["evidence"]]
            raise Problem("health-cannot-act", f"The watch could not act through {name}.", evidence) from None


def _run_once(timed: bool) -> None:
    host = Host()
    started = state.now(host)
    if is_mask(UNITS + SERVICE):
        return
    if timed:
        require(run(["systemctl", "start", TIMER]), "health-not-running", "systemd did not start the timer.")
    # The first start may only join a check that began before the change.
    for _attempt in range(2):
        result = run(["systemctl", "start", SERVICE], RUN_SECONDS)
        verdict = state.last_verdict(host, Folders())
        if verdict and verdict["uptime"] >= started.uptime:
            return
    log = run(["journalctl", "--no-pager", "--lines=10", "--output=cat", "--unit", SERVICE])
    raise Problem("health-not-running", "gpufleet-health ran and left no verdict.", result.tail(3) + log.tail())
