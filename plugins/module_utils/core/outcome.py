# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Where a module's work becomes Ansible's result, so that no error reaches the operator as a traceback."""

import errno
from typing import Any, Callable, Dict

from .findings import Problem, failure, redact


def as_problem(error: Exception) -> Problem:
    if isinstance(error, Problem):
        return error
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Problem("disk-space", "The disk is full.", [str(error)])
    if isinstance(error, OSError):
        return Problem("file-unusable", redact(str(error)))
    return Problem("internal-error", "gpufleet met a case that it does not handle.", [repr(error)])


def outcome(work: Callable[[], Dict[str, Any]]) -> Dict[str, Any]:
    """Do the work. The result is a failure if it raised, or if it holds a finding of severity error."""
    try:
        result = work()
    except Exception as error:
        return failure(as_problem(error))
    errors = [item["message"] for item in result.get("findings", ()) if item["severity"] == "error"]
    return dict(result, failed=True, msg=" ".join(errors)) if errors else result


def finish(module: Any, work: Callable[[], Dict[str, Any]]) -> None:
    """End an AnsibleModule with the outcome of its work."""
    result = outcome(work)
    if result.pop("failed", False):
        module.fail_json(**result)
    module.exit_json(**result)
