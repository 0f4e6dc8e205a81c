"""Keys as the real gpg writes them, and the files that describe a repository."""

import contextlib
import subprocess
import types

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.changes import Changes
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.module_utils.core.ledger import Ledger
from ansible_collections.gpufleet.stack.plugins.module_utils.sources import dnf, enrol, manager, openpgp
from ansible_collections.gpufleet.stack.plugins.module_utils.sources.repositories import Repository
from ansible_collections.gpufleet.stack.plugins.module_utils.system import apt_entries
from hypothesis import given
from hypothesis import strategies as st

URL = "https://vendor.example.org/deb/$(ARCH)"


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    """One key as it was when it had expired and after its renewal, and a stranger's."""
    home = tmp_path_factory.mktemp("gpg")

    def gpg(*words):
        argv = ["gpg", "--homedir", home, "--batch", "--passphrase", "", *words]
        return subprocess.run(argv, check=True, capture_output=True).stdout

    gpg("--faked-system-time", "20200101T000000", "--quick-generate-key", "vendor", "ed25519", "sign", "2021-01-01")
    gpg("--quick-generate-key", "stranger", "ed25519", "sign", "never")
    fingerprint = gpg("--with-colons", "--list-keys", "vendor").decode().split("fpr:::::::::")[1][:40]
    expired = gpg("--armor", "--export", "vendor")
    gpg("--quick-set-expire", fingerprint, "5y")
    renewed, both = gpg("--armor", "--export", "vendor"), gpg("--export")
    gpg("--quick-add-key", fingerprint, "ed25519", "sign")
    with_subkey = gpg("--armor", "--export", "vendor")
    subprocess.run(["gpgconf", "--homedir", home, "--kill", "gpg-agent"], check=True)
    return types.SimpleNamespace(
        fingerprint=fingerprint, expired=expired, renewed=renewed, both=both, with_subkey=with_subkey
    )


@pytest.fixture
def apt(tmp_path, monkeypatch, web, keys):
    """Calling it enrols the repository in a private /etc/apt, and returns the changed paths."""
    monkeypatch.setattr(enrol, "APT", str(tmp_path))
    (tmp_path / "sources.list.d").mkdir()

    def add(renew=False, mirror=None):
        fields = {"name": "vendor", "url": URL, "key_url": web.url + "/key", "fingerprint": keys.fingerprint.lower()}
        changes = Changes("driver", False, Ledger(str(tmp_path / "ledger")))
        enrol.enrol_apt(Repository(fields, mirror), changes, renew)
        return changes.result()

    return add


def test_a_key_reads_the_same_however_it_was_saved(keys):
    (key,) = openpgp.read_keys(keys.renewed)
    windows = b"\xef\xbb\xbf" + keys.renewed.replace(b"\n\n", b"\nVersion: 1\n\n").replace(b"\n", b"\r\n")
    assert key.fingerprint == keys.fingerprint
    assert openpgp.read_keys(windows) == openpgp.read_keys(key.packets) == [key]
    assert openpgp.armored([key]).encode() == keys.renewed


@given(st.data())
def test_a_damaged_key_raises_nothing_but_value_error(keys, data):
    at = data.draw(st.integers(0, len(keys.both) - 1))
    damaged = (
        keys.both[:at] + data.draw(st.binary(max_size=3)) + keys.both[data.draw(st.integers(at, len(keys.both))) :]
    )
    with contextlib.suppress(ValueError):
        assert all(len(key.fingerprint) in (40, 64) for key in openpgp.read_keys(damaged))


def test_an_expired_key_is_refused_and_nothing_is_written(apt, web, keys, tmp_path):
    web.routes["/key"] = keys.expired
    with pytest.raises(Problem, match="expired on 2021-01-01"):
        apt()
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_a_renewed_key_replaces_the_old_and_a_good_one_needs_no_network(apt, web, keys, tmp_path):
    path = tmp_path / "keyrings/gpufleet-vendor.asc"
    path.parent.mkdir()
    path.write_bytes(keys.expired)
    web.routes["/key"] = [keys.both, (503, {}, b"")]
    assert apt()["changed"] and path.read_bytes() == keys.renewed
    assert not apt()["changed"] and len(web.requests) == 1
    assert not apt(renew=True)["changed"]
    web.routes["/key"] = keys.with_subkey
    assert apt(renew=True)["changed"] and path.read_bytes() == keys.with_subkey


def test_the_sites_entry_serves_if_it_has_the_pinned_key(apt, web, keys, tmp_path):
    (tmp_path / "site.asc").write_bytes(keys.renewed)
    (tmp_path / "sources.list").write_text(f"deb [signed-by={tmp_path}/site.asc] {URL} /\n")
    assert not apt()["changed"] and web.requests == []


def test_a_mirrors_password_is_in_no_readable_file_and_no_diff(apt, web, keys, tmp_path):
    web.routes["/key"] = keys.renewed
    result = apt(mirror=web.url.replace("//", "//me:secret@"))
    holders = [path for path in tmp_path.rglob("*") if path.is_file() and b"secret" in path.read_bytes()]
    assert [(path.name, path.stat().st_mode & 0o777) for path in holders] == [("gpufleet-vendor.conf", 0o600)]
    assert "me:secret" not in str(result) and "password secret" not in str(result)


@pytest.mark.parametrize(
    "wrong",
    [
        {"fingerprint": "A4B469963BF863CC"},
        {"name": "../x"},
        {"suite": "a\nTrusted: yes"},
        {"gpgcheck": False},
        {"url": ""},
    ],
)
def test_an_unsafe_description_is_refused(wrong):
    with pytest.raises(Problem, match="The repository"):
        Repository({"name": "a", "url": URL, "key_url": URL, "fingerprint": "A" * 40, **wrong}, None)


def test_an_rpm_repository_checks_what_it_is_told_to():
    fields = {"name": "a", "url": "https://h.example.org/$basearch", "key_url": URL, "fingerprint": "A" * 40}
    text = Repository({**fields, "gpgcheck": False, "repo_gpgcheck": True}, "http://127.0.0.1/m").rpm_source("/k")
    assert {"gpgcheck=0", "repo_gpgcheck=1", "baseurl=http://127.0.0.1/m/h.example.org/$basearch"} < set(text.split())


@pytest.mark.parametrize(
    ("deb822", "text", "left"),
    [
        (False, "deb http://vendor.example.org/deb/amd64/ ./\r\ndeb http://b /\r\n", "deb http://b /"),
        (False, "deb-src [ arch=amd64 signed-by=/k ] https://vendor.example.org/deb amd64/", ""),
        (True, f"Types: deb\nURIs: {URL}\nSuites: /\nSigned-By:\n key\n .\n\nURIs: b\n", "URIs: b"),
        (True, f"URIs: {URL} http://b\r\nSuites: /\r\n", "URIs: http://b Suites: /"),
        (True, f"URIs: {URL}\nSuites: / other/\n", f"URIs: {URL} Suites: other/"),
    ],
)
def test_only_entries_for_the_same_place_are_switched_off(deb822, text, left):
    matches = apt_entries.matcher(URL, "/", "amd64")
    edited, signers = apt_entries.without(text, deb822, matches)
    assert len(signers) == 1
    assert " ".join(line for line in edited.splitlines() if line and not line.startswith("#")) == left
    assert apt_entries.without(edited, deb822, matches) == (edited, [])


@pytest.mark.parametrize(
    ("have", "wanted", "fits"),
    [("3:1.3-4.el9", "1.3", True), ("1.30-1", "1.3", False), ("1.3.1-1", "1.3", False), ("1.3.1-1", "1.3.*", True)],
)
def test_a_version_matches_under_any_epoch_and_revision(have, wanted, fits):
    assert manager.version_matches(have, wanted) is fits


def test_a_transaction_table_with_wrapped_rows():
    table = """\
Dependencies resolved.
==========================================
 Package     Arch    Version  Repository  Size
==========================================
Installing:
 a-very-long-name
             x86_64  1-1      base        6 k
     replacing  old.name.x86_64 1-1
Installing dependencies:
 helper      noarch  1-1      base        6 k
Removing dependent packages:
 rival       noarch  1-1      @base       0
Enabling module streams:
 perl                5.26

Transaction Summary
"""
    assert dnf.parse_transaction(table) == (["a-very-long-name", "helper"], ["old.name", "rival"])
