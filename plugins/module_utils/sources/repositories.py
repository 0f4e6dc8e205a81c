# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A package repository: its key, held to a fingerprint, and the files that describe it to apt or dnf."""

import re
import time
from typing import Any, Dict, List, Optional
from urllib.parse import unquote

from ..core.findings import Problem
from .fetch import fetch_bytes, is_web_page
from .mirror import mirrored, split_login
from .openpgp import Key, normal_fingerprint, read_keys

DEFAULTS: Dict[str, Any] = {
    "suite": "/",
    "components": [],
    "gpgcheck": True,
    "repo_gpgcheck": False,
    "options": {},
    "pin": None,
}


class Repository:
    def __init__(self, given: Dict[str, Any], mirror: Optional[str]) -> None:
        self.fields = dict(DEFAULTS, **{key: value for key, value in given.items() if value is not None})
        _validate(self.fields)
        self.id = "gpufleet-" + self.fields["name"]
        self.url, login = split_login(mirrored(self.fields["url"], mirror))
        self.login = [unquote(part) for part in login.partition(":")[::2]] if login else None
        self.key_url = mirrored(self.fields["key_url"], mirror)
        self.fingerprints = [normal_fingerprint(text) for text in _listed(self.fields["fingerprint"])]

    def keys_in(self, data: bytes) -> List[Key]:
        """The pinned keys among those in a file."""
        try:
            return [key for key in read_keys(data) if key.fingerprint in self.fingerprints]
        except ValueError:
            return []

    def fetch_keys(self) -> List[Key]:
        data = fetch_bytes(self.key_url)
        name = self.fields["name"]
        if is_web_page(data):
            raise Problem("download-not-a-file", "A web page was served as the key of " + name + ".", [self.key_url])
        keys = self.keys_in(data)
        if not keys:
            evidence = [self.key_url, "expected " + ", ".join(self.fingerprints), "received " + _described(data)]
            raise Problem("key-mismatch", "The key of the repository " + name + " is not the expected one.", evidence)
        if not any(map(is_valid, keys)):
            day = time.strftime("%Y-%m-%d", time.gmtime(max(key.expires or 0 for key in keys)))
            raise Problem(
                "key-expired", "The key of the repository {0} expired on {1}.".format(name, day), [self.key_url]
            )
        return keys

    def apt_source(self, key_path: str) -> str:
        fields = [("Types", "deb"), ("URIs", self.url), ("Suites", self.fields["suite"])]
        fields += [("Components", " ".join(_listed(self.fields["components"]))), ("Signed-By", key_path)]
        fields += sorted(self.fields["options"].items())
        return "".join("{0}: {1}\n".format(name, value) for name, value in fields if value != "")

    def apt_login(self) -> Optional[str]:
        if not self.login:
            return None
        place = "/".join(self.url.split("/")[:3])
        user, password = (re.sub(r'[\s"%]', lambda m: "%{0:02X}".format(ord(m.group())), part) for part in self.login)
        return "machine {0} login {1} password {2}\n".format(place, user, password)

    def apt_pin(self) -> Optional[str]:
        pin = self.fields["pin"]
        if not pin:
            return None
        origin = self.url.split("/")[2].partition(":")[0]
        target = pin.get("pin") or 'origin "{0}"'.format(origin)
        packages = " ".join(_listed(pin.get("packages", "*")))
        return "Package: {0}\nPin: {1}\nPin-Priority: {2}\n".format(packages, target, pin["priority"])

    def rpm_source(self, key_path: str) -> str:
        fields = {"name": self.fields["name"], "baseurl": self.url, "enabled": True, "gpgkey": "file://" + key_path}
        fields.update({name: self.fields[name] for name in ("gpgcheck", "repo_gpgcheck")}, **self.fields["options"])
        fields.update(zip(("username", "password"), self.login or ()))
        lines = [(name, int(value) if isinstance(value, bool) else value) for name, value in sorted(fields.items())]
        return "[{0}]\n".format(self.id) + "".join("{0}={1}\n".format(*line) for line in lines)


def is_valid(key: Key) -> bool:
    return key.expires is None or key.expires > time.time()


def _listed(value: Any) -> List[str]:
    return [str(item) for item in value] if isinstance(value, list) else [str(value)]


def _described(data: bytes) -> str:
    try:
        return ", ".join(key.fingerprint for key in read_keys(data)) or "a file without a key"
    except ValueError as error:
        return "a damaged file: {0}".format(error)


def _validate(fields: Dict[str, Any]) -> None:
    def refuse(reason: str) -> None:
        raise Problem("setting-invalid", "The repository {0} {1}.".format(fields.get("name"), reason))

    for name in ("name", "url", "key_url", "fingerprint"):
        if not fields.get(name):
            refuse("has no " + name)
    if not re.fullmatch(r"[\w.-]+", str(fields["name"])):
        refuse("needs a name of letters, digits, dots and dashes")
    if not all(
        re.fullmatch(r"[0-9A-F]{40}|[0-9A-F]{64}", normal_fingerprint(f)) for f in _listed(fields["fingerprint"])
    ):
        refuse("needs a whole fingerprint, of 40 hexadecimal digits")
    if not re.fullmatch(r"[a-z]+:/\S+", str(fields["url"])):
        refuse("has a url that is not an address")
    if "\\n" in repr(fields):
        refuse("has a line break in one of its values")
    if not fields["gpgcheck"] and not fields["repo_gpgcheck"]:
        refuse("must have gpgcheck or repo_gpgcheck on")
