# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
DOCUMENTATION = r"""
name: quiet
type: stdout
short_description: Progress, then each fault once, and the summary last
description:
  - For gpufleet's playbooks. It names each step that changes a node or takes a while, and leaves the faults to the
    report at the end. A failure that no report has taken up is printed in full.
  - Any other play, and any run with C(-v), looks as it does with Ansible's default callback.
author: gpufleet maintainers (@gpufleet)
extends_documentation_fragment: [default_callback, result_format_callback]
requirements:
  - set as the stdout callback in Ansible's settings
"""

EXAMPLES = r"""
# In ansible.cfg:
# [defaults]
# stdout_callback = gpufleet.stack.quiet
"""

import atexit
import functools
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.plugins.callback.default import CallbackModule as Default

# A clone loads this file by its path, so it imports nothing of the collection.
PLAYBOOKS = Path(__file__).resolve().parents[2] / "playbooks"
SLOW_SECONDS = 3
AGAIN_SECONDS = 60
MOST_NAMES = 4
REPORTS = ("gpufleet.stack.write_report", "gpufleet.stack.replan")

Hook = Callable[..., None]


def in_our_plays(hook: Hook) -> Hook:
    @functools.wraps(hook)
    def choose(self: "CallbackModule", *arguments: Any, **options: Any) -> None:
        with self.lock:
            (hook if self.is_ours else getattr(Default, hook.__name__))(self, *arguments, **options)

    return choose


def silent(name: str) -> Hook:
    def hook(*_arguments: Any, **_options: Any) -> None:
        pass

    hook.__name__ = name
    return in_our_plays(hook)


class CallbackModule(Default):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "gpufleet.stack.quiet"

    def __init__(self) -> None:
        super().__init__()
        self.lock, self.began, self.process = threading.RLock(), time.monotonic(), os.getpid()
        self.is_ours = self.has_other_plays = False
        # What each host is at, and since when. When each step was last named.
        self.running: dict[str, tuple[str, float]] = {}
        self.named: dict[str, float] = {}
        self.changed: set[str] = set()
        # Failures that a report may yet explain, and the hosts whose failure one has explained.
        self.held: dict[tuple[str, str], str] = {}
        self.reported: set[str] = set()
        threading.Thread(target=self._watch_the_clock, daemon=True).start()
        atexit.register(self._release)

    v2_playbook_on_task_start = silent("v2_playbook_on_task_start")
    v2_playbook_on_handler_task_start = silent("v2_playbook_on_handler_task_start")
    v2_playbook_on_include = silent("v2_playbook_on_include")
    v2_playbook_on_no_hosts_remaining = silent("v2_playbook_on_no_hosts_remaining")
    v2_runner_item_on_failed = silent("v2_runner_item_on_failed")
    v2_runner_item_on_skipped = silent("v2_runner_item_on_skipped")
    v2_runner_retry = silent("v2_runner_retry")

    def v2_playbook_on_start(self, playbook: Any) -> None:
        if self._display.verbosity:
            super().v2_playbook_on_start(playbook)

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self.is_ours = not self._display.verbosity and Path(play.get_path()).resolve().parent == PLAYBOOKS
        if self.is_ours:
            self._play = play
            self._say(play.get_name() + (" (a dry run)" if play.check_mode else ""))
        else:
            self.has_other_plays = True
            super().v2_playbook_on_play_start(play)

    @in_our_plays
    def v2_playbook_on_no_hosts_matched(self) -> None:
        self._say("No host takes part in this.")

    @in_our_plays
    def v2_runner_on_start(self, host: Any, task: Any) -> None:
        if not _is_last_report(task):
            self.running[host.get_name()] = task.name or task.action, time.monotonic()
        elif self.changed:
            self._say(f"{'Would change' if task.check_mode else 'Changed'}: {_some(self.changed)}")
            self.changed.clear()

    @in_our_plays
    def v2_runner_on_ok(self, result: Any) -> None:
        host, task, said = self._ended(result)
        self._handle_warnings(said)
        if _is_last_report(task):
            self.held.clear()
            self.reported.update(said.get("errors") or ())
        elif task.action in constants._ACTION_DEBUG and "results" not in said:
            super().v2_runner_on_ok(result)
        elif result.is_changed():
            self.changed.add(host)
            self._name(task.name or task.action)

    @in_our_plays
    def v2_runner_item_on_ok(self, result: Any) -> None:
        if _parts(result)[1].action in constants._ACTION_DEBUG:
            super().v2_runner_item_on_ok(result)

    @in_our_plays
    def v2_runner_on_skipped(self, result: Any) -> None:
        self._ended(result)

    @in_our_plays
    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        host, task, said = self._ended(result)
        if not ignore_errors and host not in self.reported:
            self._hold(host, task, said, "stopped at")

    @in_our_plays
    def v2_runner_on_unreachable(self, result: Any) -> None:
        host, task, said = self._ended(result)
        if not task.ignore_unreachable:
            self._hold(host, task, said, "lost at")

    @in_our_plays
    def v2_on_file_diff(self, result: Any) -> None:
        host, task, said = _parts(result)
        changes = [item for item in said.get("results") or [said] if item.get("changed") and item.get("diff")]
        if text := "".join(self._get_diff(item["diff"]) for item in changes):
            self._say(f"{task.name or task.action}, on {host}:")
            self._display.display(text.rstrip("\n"))

    def v2_playbook_on_stats(self, stats: Any) -> None:
        self._release()
        if self.has_other_plays:
            super().v2_playbook_on_stats(stats)

    def _ended(self, result: Any) -> tuple[str, Any, dict[str, Any]]:
        host, task, said = _parts(result)
        self.running.pop(host, None)
        return host, task, said

    def _hold(self, host: str, task: Any, said: dict[str, Any], how: str) -> None:
        """Until the report, only where it happened is said. On the controller there is no node to report."""
        failed = [item for item in said.get("results") or () if item.get("failed")] or [said]
        texts = [str(item[key]) for item in failed for key in ("msg", "stderr", "reason", "censored") if item.get(key)]
        is_first = all(other != host for other, _text in self.held)
        # A role's rescue fails again, with the same words.
        self.held.setdefault((host, "\n".join(texts)), task.name or task.action)
        if is_first and host != "localhost":
            self._say(f"{host} {how} '{task.name or task.action}'", constants.COLOR_ERROR)

    def _release(self) -> None:
        """Also after Ctrl-C, when no report comes."""
        while self.held and os.getpid() == self.process:
            host, text = next(iter(self.held))
            lines = [f"FAILED on {host}, at '{self.held.pop((host, text))}':", *text.splitlines()]
            self._display.display("\n".join(map(_printable, lines)), color=constants.COLOR_ERROR)

    def _watch_the_clock(self) -> None:
        """Ansible announces a task before it knows whether any host needs it, so only time tells a long step."""
        while True:
            time.sleep(1)
            with self.lock:
                now = time.monotonic()
                for step in {step for step, since in self.running.values() if now - since >= SLOW_SECONDS}:
                    if now - self.named.get(step, now) >= AGAIN_SECONDS:
                        self.named[step] = now
                        self._say(
                            f"{step}: still at work on {_some({h for h, at in self.running.items() if at[0] == step})}"
                        )
                    self._name(step)

    def _name(self, step: str) -> None:
        if step not in self.named:
            self.named[step] = time.monotonic()
            self._say(step)

    def _say(self, text: str, color: str | None = None) -> None:
        minutes, seconds = divmod(int(time.monotonic() - self.began), 60)
        self._display.display(f"{minutes:3}:{seconds:02}  {_printable(text)}", color=color)


def _parts(result: Any) -> tuple[str, Any, dict[str, Any]]:
    """These have public names from ansible-core 2.19 on."""
    host, task, said = (
        getattr(result, name if hasattr(result, name) else "_" + name) for name in ("host", "task", "result")
    )
    return host.get_name(), task, said


def _is_last_report(task: Any) -> bool:
    return task.action in REPORTS and not {"unfinished", "alone"} & set(task.args)


def _some(hosts: set[str]) -> str:
    more = f" and {len(hosts) - MOST_NAMES} more" if len(hosts) > MOST_NAMES else ""
    return ", ".join(sorted(hosts)[:MOST_NAMES]) + more


def _printable(text: str) -> str:
    """A node's words must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
