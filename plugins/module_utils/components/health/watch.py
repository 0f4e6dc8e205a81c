# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""One check: look, judge, remember, prove what has recovered, act, and publish the verdict."""

import contextlib
import fcntl
import json
import os
import time
from typing import Any, Callable, Dict, Iterator, List, Sequence

from ...core.files import write_atomically
from ...core.findings import Finding, Proof
from ...gpu import gpus, ours
from ...gpu.rules import board
from ...gpu.signals import Gpu
from ...gpu.xid_log import line_of
from ...system.host import Host
from . import acting, metrics, reading
from .faults import Faults
from .inventory import MISSING, Inventory
from .judging import Judge, Kinds, look_back
from .settings import METRICS_FILE, Folders, Settings
from .state import FIT, UNFIT, UNKNOWN, Moment, Verdict, for_this_boot, last_verdict, nothing_known
from .store import Store

SETTINGS_SECONDS = 300
MAX_CLOCK_STEP = 120
# Checking it reads the card's flash.
INFOROM_SECONDS = 3600
SHOWN = ("index", "name", "uuid", "serial", "pci_address", "answers", "temperature_c", "utilization", "slowdowns")


@contextlib.contextmanager
def alone(folder: str, wait: float) -> Iterator[bool]:
    """Whether no other check runs. A child does not inherit this kind of lock, so a stuck one does not keep it."""
    os.makedirs(folder, 0o755, exist_ok=True)
    deadline = time.monotonic() + wait
    with os.fdopen(os.open(folder + "/check.lock", os.O_WRONLY | os.O_CREAT, 0o600), "wb") as stream:
        while True:
            try:
                fcntl.lockf(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except (BlockingIOError, PermissionError):
                if time.monotonic() >= deadline:
                    yield False
                    return
                time.sleep(0.05)
        yield True


class Check:
    def __init__(self, host: Host, folders: Folders, settings: Settings, kinds: Kinds, moment: Moment) -> None:
        self.host, self.folders, self.settings, self.kinds, self.moment = host, folders, settings, kinds, moment
        self.store = Store(host.path(folders.state))
        self.state = for_this_boot(self.store.state(), moment)
        self.verdict = nothing_known(moment, "")
        self.unknown = self.verdict["unknown"]
        # Reasons not to trust our own memory, and so not to act on it.
        self.trouble = self.store.trouble

    def run(self, release: bool = False) -> Verdict:
        self._mind_the_clock()
        due = self.moment.uptime - (self.state["inforom_checked"] or -INFOROM_SECONDS) >= INFOROM_SECONDS
        answer = reading.ask_driver(self.host, self.host.path(self.folders.driver_lock), self.settings["timeout"], due)
        if answer["state"]["status"] == "paused":
            self.verdict["paused"] = True
            self.state["pending"] = {}
            self.unknown.append(answer["state"]["output"])
            self._save()
            return self._publish()
        if due and answer["report"]:
            self.state["inforom_checked"] = self.moment.uptime
        self._follow_log()
        faults = self._judge(answer, release)
        if self._save() and not self.trouble:
            outcome, problems = acting.act(self.host, self.settings, self.state, faults, self._save)
            self.verdict["schedulers"] = outcome
            self.verdict["findings"] += map(self.judge.completed, problems)
        return self._publish()

    def _mind_the_clock(self) -> None:
        offset, before = self.moment.time - self.moment.uptime, self.state["clock_offset"]
        step = min(self.moment.time - self.state["time"], 0) if before is None else offset - before
        if abs(step) > MAX_CLOCK_STEP:
            self.trouble.append(f"The clock has jumped by {step:+.0f} s since the last check.")
        self.state["clock_offset"], self.state["time"] = offset, self.moment.time

    def _follow_log(self) -> None:
        self.unknown += reading.follow_log(self.host, self.state)
        # A state that was lost has the log read from its start again.
        proved = (last_verdict(self.host, self.folders) or self.verdict)["proved_events"]
        for event in self.state["events"]:
            if "code" in event and line_of(event) in proved:
                event.update(cleared=True, proved=True)

    def _judge(self, answer: Any, release: bool) -> Faults:
        state, everything = self.state, gpus.described(self.host, answer)
        watched = ours.usable(everything, self.settings["ignore_gpus"])
        self.others = [gpu["pci_address"] for gpu in everything if gpu not in watched]
        expected = self.settings["expected_gpus"]
        inventory = Inventory(self.store, state, self.moment, watched, expected and expected - len(self.others))
        inventory.take_stock(self.others)
        if release:
            self._release(inventory)
        self.judge = judge = Judge(self.host, self.settings, self.kinds, answer, watched)
        scene = judge.scene(state["events"], look_back(state, watched, self.moment))
        stock = list(inventory.findings(scene))
        found = board.sparing_the_cards(judge.findings(scene, stock), watched, judge.driver, state["good_driver"])

        faults = Faults(state, self.moment, scene, inventory, self.kinds)
        self.unknown += faults.take_in(_errors(found))
        # The fault that has just opened may be a card's third.
        stock = list(inventory.findings(scene))
        if faults.open and judge.driver and not self.trouble:
            faults.let_go(_errors(found), _errors(judge.findings(scene._replace(events=[]), stock)), self._prove)
        if judge.driver and not _errors(found) and not faults.open:
            state["good_driver"] = judge.driver
        self._describe(answer, watched, [item for item in found if item["severity"] != "error"], inventory)
        return faults

    def _release(self, inventory: Inventory) -> None:
        """A person says that the repair is done. The driver and a proof still have to agree."""
        inventory.forget_absent()
        for fault in self.state["faults"].values():
            fault["released"], fault["next_proof"] = True, 0
            if fault["finding"]["id"] != MISSING:
                inventory.note_about(fault["finding"], "released", fault["finding"]["id"])

    def _prove(self, wanted: Sequence[Gpu]) -> List[Proof]:
        # Most checks need no proof, and a zipapp compiles each file anew at each start.
        from ...core.commands import run
        from ...gpu import check
        from ...gpu.settings.declared import PROGRAM

        addresses = {gpu["pci_address"] for gpu in wanted}
        others = self.others + [gpu["pci_address"] for gpu in self.judge.gpus if gpu["pci_address"] not in addresses]
        with reading.driver_to_ourselves(self.host, self.host.path(self.folders.driver_lock)) as obstacle:
            # The reset that mended the GPU has taken its settings. Without its instances it cannot pass.
            if not obstacle and self.host.exists(PROGRAM):
                run([self.host.path(PROGRAM)], SETTINGS_SECONDS)
            return [] if obstacle else check.check(self.host, self.settings["timeout"], ignore=others)["proofs"]

    def _describe(self, answer: Any, watched: List[Gpu], lesser: List[Finding], inventory: Inventory) -> None:
        for item in lesser:
            if item["message"] not in self.state["noted"]:
                inventory.note_about(item, "finding", f"{item['id']}: {item['message']}")
            if item["id"] == "gpu-signal-unknown" and item["severity"] != "info":
                self.unknown.append(f"{item['message']} {'; '.join(item['evidence'][1:] or item['evidence'])}")
        self.state["noted"] = [item["message"] for item in lesser]
        self.unknown += [f"{what}: {why}" for what, why in self.host.unchecked.items() if what.startswith("GPU 0")]
        if answer["state"]["status"] == "too-old" or not watched:
            self.unknown.append(answer["state"]["output"] or "The node has no GPU to watch.")
        reported = (answer["report"] or {}).get("gpus", ())
        self.verdict["too_old_for"] = sorted({name for gpu in reported for name in gpu["too_old_for"]})
        self.verdict["findings"] += lesser
        self.verdict["gpus"] = [
            {key: value for key, value in gpu.items() if key in (*SHOWN, "link", "pcie", "nvlink", "health")}
            for gpu in watched
        ]

    def _save(self) -> bool:
        try:
            self.store.save(self.state)
        except OSError as error:
            self.trouble.append(f"The state cannot be saved in {self.folders.state}: {error.strerror}.")
            return False
        return True

    def _publish(self) -> Verdict:
        verdict = self.verdict
        for fault in self.state["faults"].values():
            item = fault["finding"].copy()
            item["since"] = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(fault["since"]))
            item["evidence"] = item["evidence"] + [f"It waits for {fault['waits_for'] or 'the next check'}."]
            verdict["faults"].append(item)
        verdict["proved_events"] = [line_of(event) for event in self.state["events"] if event.get("proved")]
        self.unknown += self.trouble
        publish(self.host, self.folders, self.settings, verdict)
        return verdict


def publish(host: Host, folders: Folders, settings: Settings, verdict: Verdict) -> None:
    files: Dict[str, Callable[[Verdict], str]] = {
        os.path.join(settings["metrics_dir"] or folders.state, METRICS_FILE): metrics.render,
        folders.verdict: json.dumps,
    }
    for path, render in files.items():
        verdict["status"] = UNFIT if verdict["faults"] else UNKNOWN if verdict["unknown"] else FIT
        try:
            write_atomically(host.path(path), render(verdict).encode())
        except OSError as error:
            verdict["unknown"].append(f"{path} cannot be written: {error.strerror}.")
            verdict["status"] = UNFIT if verdict["faults"] else UNKNOWN


def _errors(findings: List[Finding]) -> List[Finding]:
    return [item for item in findings if item["severity"] == "error"]
