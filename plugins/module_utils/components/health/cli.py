# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The command gpufleet-health, and the contracts of the tools that may call it."""

import argparse
import json
import os
import sys
from typing import List, Optional, Sequence, Tuple

from ...core.text import one_line, printable
from ...system.host import Host
from . import settings, state, watch
from .judging import Kinds
from .settings import Folders, Settings
from .state import FIT, UNFIT, UNKNOWN, Verdict
from .store import NewerFormat

EXIT = {FIT: 0, UNFIT: 1, UNKNOWN: 2}
NPD_MESSAGE = 80
SECONDS_FOR_ANOTHER_CHECK = 20
SECONDS_FOR_A_COMMAND = 10


def main(kinds: Kinds, arguments: Optional[Sequence[str]] = None) -> int:
    options = _parser().parse_args(arguments)
    host, folders = (
        Host(timeout=SECONDS_FOR_A_COMMAND),
        Folders(*[os.path.abspath(options.trial)] * 2) if options.trial else Folders(),
    )
    # Slurm can give its scripts no arguments.
    in_a_job_script = host.environment.get("SLURM_SCRIPT_CONTEXT") in ("prolog_slurmd", "epilog_slurmd")
    caller = options.caller or ("prolog" if in_a_job_script else None)
    if options.release and not (host.is_root or options.trial):
        sys.stderr.write("gpufleet-health: --release needs root.\n")
        return EXIT[UNKNOWN]
    if caller or not (host.is_root or options.trial):
        verdict = state.current_verdict(host, folders, state.now(host))
    else:
        verdict = check(host, folders, kinds, options.release, bool(options.trial))
    code, text = for_a_tool(caller, verdict) if caller else (EXIT[verdict["status"]], as_text(verdict))
    said = json.dumps(verdict, indent=1) if options.json else printable(text)
    # Slurm and systemd give their programs no locale.
    sys.stdout.buffer.write(said.encode() + b"\n")
    return code


def check(host: Host, folders: Folders, kinds: Kinds, release: bool = False, trial: bool = False) -> Verdict:
    """Whatever goes wrong here is unknown. A traceback would exit 1, which means unfit."""
    chosen, trouble = _settings(host, trial)
    try:
        with watch.alone(host.path(folders.run), SECONDS_FOR_ANOTHER_CHECK) as alone:
            if not alone:
                return state.nothing_known(state.now(host), "Another check is still running.")
            one = watch.Check(host, folders, chosen, kinds, state.now(host))
            one.trouble += trouble
            return one.run(release)
    except Exception as error:
        reason = str(error) if isinstance(error, (NewerFormat, OSError)) else f"The check failed: {error!r}"
        verdict = state.nothing_known(state.now(host), reason)
        verdict["proved_events"] = (state.last_verdict(host, folders) or verdict)["proved_events"]
        watch.publish(host, folders, chosen, verdict)
        return verdict


def for_a_tool(caller: str, verdict: Verdict) -> Tuple[int, str]:
    """A prolog and NHC drain the node on any exit but 0, so unknown passes, and so does a node past the limit."""
    if caller == "npd":
        return EXIT[verdict["status"]], _headline(verdict).encode()[:NPD_MESSAGE].decode(errors="ignore")
    withheld = not {"limit", "unchecked"}.isdisjoint(verdict["schedulers"].values())
    return int(verdict["status"] == UNFIT and not withheld), _headline(verdict)


def as_text(verdict: Verdict) -> str:
    lines = [f"{verdict['status']}: {len(verdict['gpus'])} GPUs"]
    lines += [f"{scheduler}: {outcome}" for scheduler, outcome in verdict["schedulers"].items()]
    lines += ["unknown: " + reason for reason in verdict["unknown"]]
    for item in verdict["faults"] + [item for item in verdict["findings"] if item["severity"] != "info"]:
        since = f" Since {item['since']}." if "since" in item else ""
        lines.append(f"{item['severity']} [{item['id']}] {item['message']}{since}")
        lines += ["  | " + line for line in item["evidence"]] + [f"  Fix: {item['fix']}"]
    return "\n".join(lines)


def _headline(verdict: Verdict) -> str:
    faults = [f"{item['id']}: {item['message']}" for item in verdict["faults"]]
    return one_line((faults or verdict["unknown"] or ["The GPUs are fit for work."])[0])


def _settings(host: Host, trial: bool) -> Tuple[Settings, List[str]]:
    try:
        return settings.parse(
            "{}" if trial or not host.exists(settings.SETTINGS) else host.read(settings.SETTINGS) or ""
        ), []
    except ValueError as error:
        return settings.DEFAULTS, [f"{settings.SETTINGS} cannot be used: {error}."]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gpufleet-health",
        description="Check this node's GPUs. Exit 0 is fit for work, 1 unfit and 2 unknown. "
        "For a user other than root it shows the last check.",
    )
    parser.add_argument("--json", action="store_true", help="print the verdict as JSON")
    either = parser.add_mutually_exclusive_group()
    either.add_argument(
        "--for", dest="caller", choices=("prolog", "nhc", "npd"), help="give the last verdict by that tool's contract"
    )
    either.add_argument(
        "--release", action="store_true", help="the repair is done: prove the GPUs now, also one that kept failing"
    )
    parser.add_argument("--trial", metavar="FOLDER", help="keep every file in this folder, and drain nothing")
    return parser
