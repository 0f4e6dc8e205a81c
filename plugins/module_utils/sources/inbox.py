# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Where the controller puts files for a module: on the cache's disk, since home folders and /tmp are often small.

A module that lacks a file answers with `wanted`. The action plugin sends those files and runs the module again.
"""

import contextlib
import glob
import os
import time
from typing import Any, Callable, Dict, Iterable, List, Optional

from ..core.deleting import delete
from ..core.ledger import CACHE_DIR
from .fetch import free_bytes, make_readable_folder, through

ABANDONED_SECONDS = 6 * 3600
# The action plugin fills these in from the fleet-wide variables.
SOURCE_OPTIONS = {
    "proxy": {"type": "str", "no_log": True},
    "no_proxy": {"type": "list", "elements": "str", "default": []},
    "mirror": {"type": "str"},
    "mirror_login": {"type": "str", "no_log": True},
    "offer": {"type": "dict"},
}


class Wanted(Exception):
    def __init__(self, answer: Dict[str, Any]) -> None:
        super().__init__("files are wanted from the controller")
        self.answer = answer


class Inbox:
    """`offer` has the task's own `id`, the `owner` (the uid that sends) and the `names` of the files on offer."""

    def __init__(self, offer: Dict[str, Any]) -> None:
        self.folder = os.path.join(CACHE_DIR, "inbox", os.path.basename(offer["id"]))
        self.owner = int(offer["owner"])
        self.names: List[str] = offer["names"]

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def require(self, names: Iterable[str]) -> None:
        """Return if all these files have arrived, else ask for them."""
        lacking = [name for name in names if not os.path.exists(self.path(name))]
        if not lacking:
            return
        self._clear_abandoned()
        for folder in {os.path.dirname(self.path(name)) for name in lacking}:
            make_readable_folder(folder)
            os.chown(folder, self.owner, -1)
        raise Wanted({"wanted": lacking, "inbox": self.folder, "free": free_bytes(self.folder)})

    def _clear_abandoned(self) -> None:
        """A controller that was killed while it sent can leave gigabytes."""
        for other in glob.glob(os.path.join(os.path.dirname(self.folder), "[0-9a-f]" * 32)):
            if os.path.getmtime(other) < time.time() - ABANDONED_SECONDS:
                delete(other)

    def clear(self) -> None:
        delete(self.folder)
        with contextlib.suppress(OSError):
            os.rmdir(os.path.dirname(self.folder))


def with_sources(params: Dict[str, Any], work: Callable[[Optional[Inbox]], Dict[str, Any]]) -> Dict[str, Any]:
    """Do a module's work behind the proxy, with an inbox if the controller offers files."""
    inbox = Inbox(params["offer"]) if params["offer"] else None
    with contextlib.ExitStack() as cleanup:
        if inbox:
            cleanup.callback(inbox.clear)
        try:
            with through(params["proxy"], params["no_proxy"]):
                return work(inbox)
        except Wanted as wanted:
            cleanup.pop_all()
            return wanted.answer
