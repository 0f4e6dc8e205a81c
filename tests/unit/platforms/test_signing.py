"""A site's signing key is checked before it replaces the one that DKMS has."""

import subprocess
from pathlib import Path

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.driver import signing
from ansible_collections.gpufleet.stack.plugins.module_utils.core.changes import Changes
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.module_utils.core.ledger import Ledger

pytestmark = pytest.mark.system


def pair():
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=site -keyout -"
    text = subprocess.run(request.split(), capture_output=True, text=True, check=True).stdout
    key, mark, certificate = text.partition("-----BEGIN CERTIFICATE")
    return key, mark + certificate


@pytest.fixture
def prepare(tmp_path, monkeypatch):
    monkeypatch.setattr(signing, "TO_ENROL", str(tmp_path / "to-enrol.der"))
    place = {"key": str(tmp_path / "key"), "certificate": str(tmp_path / "der"), "fixed": True}

    def call(key, certificate, enforced=False):
        changes = Changes("driver", False, Ledger(str(tmp_path / "ledger")))
        return signing.prepare(dict(place, enforced=enforced), key, certificate, changes)["changed"]

    return call


def test_a_pair_is_stored_once(prepare, tmp_path):
    key, certificate = pair()
    assert prepare(key, certificate)
    assert not prepare(key, certificate.replace("\n", "\r\n"))
    assert (tmp_path / "key").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("fault", ["another key", "not PEM", "not enrolled"])
def test_a_bad_pair_leaves_the_good_one_in_place(prepare, tmp_path, fault):
    prepare(*pair())
    before = [(tmp_path / name).read_bytes() for name in ("key", "der")]
    key, certificate = pair()
    with pytest.raises(Problem) as raised:
        prepare(key, {"another key": pair()[1], "not PEM": "0\x82"}.get(fault, certificate), enforced=True)
    assert raised.value.finding["id"] == ("secure-boot-untrusted" if fault == "not enrolled" else "setting-invalid")
    assert Path(signing.TO_ENROL).exists() == (fault == "not enrolled")
    assert [(tmp_path / name).read_bytes() for name in ("key", "der")] == before
