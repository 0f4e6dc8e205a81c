"""Outside commands always come back, in a known locale, without a shell."""

import os
import signal
import subprocess

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core import commands
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem


def test_arguments_stay_text():
    assert commands.run(["echo", "$(id); *"]).stdout == "$(id); *\n"


def test_the_locale_is_c_whatever_the_caller_has(monkeypatch):
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    assert commands.run(["printenv", "LC_ALL"]).stdout == "C\n"


def test_a_missing_program_is_a_result():
    assert commands.run(["no-such-program"]).rc == commands.NOT_FOUND


def test_a_slow_command_is_killed_and_its_output_kept():
    result = commands.run(["sh", "-c", "echo $$; exec sleep 60"], timeout=1)
    assert (result.timed_out, result.ok) == (True, False)
    assert "did not answer within 1 s" in result.stderr
    assert not os.path.exists(f"/proc/{int(result.stdout)}")


def test_a_command_that_outlives_sigkill_is_left_behind(monkeypatch):
    """A process stuck in the kernel ignores SIGKILL; so does one to which it is never sent."""
    monkeypatch.setattr(os, "killpg", lambda *_: None)
    result = commands.run(["sh", "-c", "echo $$; exec sleep 60"], timeout=1)
    assert result.timed_out
    os.kill(int(result.stdout), signal.SIGKILL)


def test_a_daemon_that_keeps_the_pipe_open_does_not_hold_us():
    result = commands.run(["sh", "-c", "sleep 60 & echo $!"], timeout=30)
    assert result.ok
    os.kill(int(result.stdout), signal.SIGKILL)


def test_only_the_end_of_a_flood_is_kept(monkeypatch):
    monkeypatch.setattr(commands, "MAX_OUTPUT_BYTES", 100)
    assert commands.run(["seq", "100000"]).stdout == subprocess.check_output(["seq", "100000"], text=True)[-100:]


def test_a_failure_gives_its_last_lines_without_passwords():
    with pytest.raises(Problem) as raised:
        commands.require(commands.run(["sh", "-c", "cat; exit 3"], stdin="via http://me:p@ss@proxy:3128/\n"))
    assert raised.value.finding["message"] == "sh failed with exit status 3."
    assert raised.value.finding["evidence"] == ["via http://***@proxy:3128/"]
