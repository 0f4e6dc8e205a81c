# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The key that DKMS signs the driver with, and whether the kernel will trust it."""

import base64
import contextlib
import os
import re
import tempfile
from typing import Any, Dict, Optional

from ...core.changes import Changes
from ...core.commands import require, run
from ...core.files import read_text, write_atomically
from ...core.findings import Problem
from ...core.ledger import read_bytes
from ...core.versions import at_least

DKMS_SETTINGS = "/etc/dkms/framework.conf.d/gpufleet-signing.conf"
TO_ENROL = "/var/lib/gpufleet/signing/to-enrol.der"
FIRST_DKMS_WITH_SETTINGS = "3.0.4"
_TRUSTED = ("already enrolled", "already in db", "built-in trusted keyring")
_REQUEST = """[req]
distinguished_name = name
x509_extensions = use
prompt = no
[name]
CN = gpufleet module signing
[use]
basicConstraints = critical,CA:FALSE
extendedKeyUsage = codeSigning
subjectKeyIdentifier = hash
"""


def prepare(place: Dict[str, Any], key: Optional[str], certificate: Optional[str], changes: Changes) -> Dict[str, Any]:
    """Put the site's pair or a new one where DKMS signs from. DKMS keeps its old key until the new one is trusted."""
    checks = not changes.check_mode
    if checks:
        _check_dkms(place)
    if key and certificate:
        der = _decoded(certificate)
        if checks:
            _check_sites_pair(key, der, place["enforced"], changes)
        changed = changes.write(place["key"], key.strip() + "\n", 0o600, secret=True)
        changed = _write_certificate(place["certificate"], der, changes) or changed
    else:
        changed = _generate(place, changes)
        if checks and place["enforced"] and not is_trusted(place["certificate"]):
            raise _not_enrolled(place["certificate"])
    if not place.get("fixed"):
        settings = 'mok_signing_key="{key}"\nmok_certificate="{certificate}"\n'.format(**place)
        changed = changes.write(DKMS_SETTINGS, settings) or changed
    return {"changed": changed}


def is_trusted(certificate: str) -> bool:
    if any(words in run(["mokutil", "--test-key", certificate]).output for words in _TRUSTED):
        return True
    # Without UEFI only the kernel's keyrings can tell; they list a key by the end of its identifier.
    text = run(["openssl", "x509", "-inform", "DER", "-in", certificate, "-noout", "-text"]).stdout
    identifier = re.search(r"Subject Key Identifier:\s*([0-9A-F:]+)", text)
    return bool(identifier and identifier.group(1).replace(":", "").lower()[-8:] in (read_text("/proc/keys") or ""))


def _decoded(certificate: str) -> bytes:
    pem = re.search(r"-----BEGIN CERTIFICATE-----(.*?)-----END", certificate, re.DOTALL)
    with contextlib.suppress(ValueError):
        if pem:
            return base64.b64decode(pem.group(1))
    fix = "Convert it: openssl x509 -inform DER -in FILE -out FILE.pem"
    raise Problem("setting-invalid", "The signing certificate is not in PEM form.", fix=fix)


def _check_sites_pair(key: str, der: bytes, enforced: bool, changes: Changes) -> None:
    with tempfile.NamedTemporaryFile() as candidate:
        candidate.write(der)
        candidate.flush()
        ours = run(["openssl", "pkey", "-pubout", "-passin", "pass:"], stdin=key + "\n")
        theirs = run(["openssl", "x509", "-inform", "DER", "-in", candidate.name, "-noout", "-pubkey"])
        if not ours.ok or ours.stdout != theirs.stdout:
            raise Problem("setting-invalid", "The signing key is not the certificate's, or it has a passphrase.")
        if enforced and not is_trusted(candidate.name):
            _write_certificate(TO_ENROL, der, changes)
            raise _not_enrolled(TO_ENROL)


def _write_certificate(path: str, der: bytes, changes: Changes) -> bool:
    if read_bytes(path) == der:
        return False
    if not changes.check_mode:
        changes.ledger.keep_original(changes.component, path)
        write_atomically(path, der)
    return True


def _generate(place: Dict[str, Any], changes: Changes) -> bool:
    if os.path.exists(place["key"]) and os.path.exists(place["certificate"]):
        return False
    if not changes.check_mode:
        for path in (place["key"], place["certificate"]):
            changes.ledger.keep_original(changes.component, path)
        write_atomically(place["key"], b"", 0o600)
        argv = ["openssl", "req", "-new", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "36500", "-outform", "DER"]
        argv += ["-config", "/dev/stdin", "-keyout", place["key"], "-out", place["certificate"]]
        require(run(argv, 120, stdin=_REQUEST))
    return True


def _check_dkms(place: Dict[str, Any]) -> None:
    version = re.search(r"\d+(\.\d+)+", run(["dkms", "--version"]).stdout)
    if version and not place.get("fixed") and not at_least(version.group(0), FIRST_DKMS_WITH_SETTINGS):
        message = "DKMS {0} cannot be given a signing key.".format(version.group(0))
        raise Problem("secure-boot-untrusted", message, fix="Update dkms to 3.0.4 or newer, and run again.")


def _not_enrolled(certificate: str) -> Problem:
    return Problem(
        "secure-boot-untrusted",
        "The kernel does not trust the signing key yet. The driver was not touched.",
        [certificate],
        "On the node: (1) mokutil --import {0}, and choose a one-time password; (2) reboot; (3) at the console's "
        "MOK screen choose Enroll MOK, Continue, Yes, and type the password; (4) run this playbook again. "
        "Without UEFI, sign with a key that is built into the kernel.".format(certificate),
    )
