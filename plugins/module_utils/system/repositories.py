# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The repositories that dnf and yum have enabled."""

import configparser
import re
from typing import Any, Dict, List

from .host import Host

FILES = "/etc/yum.repos.d/*.repo"
# CentOS closed both in 2024, and one repository that does not answer stops every yum command.
_CLOSED = re.compile(r"\w+://(?:mirrorlist|mirror)\.centos\.org/")


def collect(host: Host) -> Dict[str, Any]:
    return {"rpm_repositories": enabled(host)}


def enabled(host: Host) -> Dict[str, List[str]]:
    """Their ids: `closed` if all that a repository names are CentOS's closed servers, else `open`."""
    found: Dict[str, List[str]] = {"open": [], "closed": []}
    for path in host.glob(FILES):
        parser = configparser.RawConfigParser(strict=False)
        try:
            parser.read_string(host.read(path) or "")
        except configparser.Error:
            host.could_not_check("repositories", "{0} does not parse.".format(path))
            continue
        for name in parser.sections():
            fields = parser[name]
            if fields.get("enabled", "1").lower() in ("1", "yes", "true", "on"):
                addresses = " ".join(fields.get(key, "") for key in ("baseurl", "mirrorlist", "metalink")).split()
                found["closed" if addresses and all(map(_CLOSED.match, addresses)) else "open"].append(name)
    return found
