"""The kinds of source that the scenario of the playbook sources does not have, as files on this machine."""

import subprocess

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows import source_check
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.bundle.needs import Needs
from lab import packages
from unit.fake_node import node_of
from unit.planning import planned

pytestmark = pytest.mark.system

NO_MIRROR = {"gpufleet_mirror": None}


@pytest.mark.parametrize("signs_index", [True, False])
def test_an_rpm_repository_needs_its_index_and_a_signature_where_dnf_would_ask_for_one(tmp_path, signs_index):
    key, index = packages.SigningKey("source-check"), tmp_path / "repodata/repomd.xml"
    index.parent.mkdir()
    index.write_text("<repomd></repomd>")
    (tmp_path / "key").write_bytes(key.armored.read_bytes())
    key.sign(index, index.with_suffix(".xml.asc"))
    given = {
        "name": "r",
        "url": tmp_path.as_uri(),
        "key_url": (tmp_path / "key").as_uri(),
        "fingerprint": key.fingerprint,
    }
    given["repo_gpgcheck"] = signs_index
    assert ("has signed" in source_check._repository(given, False, NO_MIRROR)) == signs_index
    index.write_text("<html>Ask your proxy.</html>")
    with pytest.raises(Problem) as raised:
        source_check._repository(given, False, NO_MIRROR)
    assert raised.value.finding["id"] == ("repository-untrusted" if signs_index else "download-not-a-file")


def test_a_tag_has_to_be_at_its_commit(tmp_path):
    def git(*words):
        argv = ["git", "-C", tmp_path, "-c", "user.name=lab", "-c", "user.email=lab@localhost", *words]
        return subprocess.run(argv, check=True, capture_output=True, text=True).stdout.strip()

    git("init")
    git("commit", "--allow-empty", "-m", "one")
    git("tag", "--annotate", "-m", "one", "v1")
    source = {"url": str(tmp_path), "ref": "v1", "commit": git("rev-parse", "HEAD")}
    assert source_check._commit(source, NO_MIRROR) == "it is at the pinned commit"
    with pytest.raises(Problem, match="is not at the commit"):
        source_check._commit(dict(source, commit="0" * 40), NO_MIRROR)


def test_what_goes_into_tensorflows_build_is_listed():
    draft = planned(node_of(driver="580.178.04"), gpufleet_components=["tensorflow"])
    listed = " ".join(check.subject for check in source_check.checks(Needs(drafts=[draft]), draft.settings))
    assert all(part in listed for part in ("bazel-0.25", "tensorflow.git r1.15.5", "cudnn-frontend", "11.3.1-devel"))


def test_a_password_in_an_address_is_not_in_the_list():
    artifact = {"name": "a.run", "url": "http://site:hunter2@127.0.0.1/a.run", "sha256": None}
    (check,) = source_check.checks(Needs(artifacts=[artifact]), NO_MIRROR)
    assert check.subject.endswith("127.0.0.1/a.run") and "hunter2" not in check.subject
