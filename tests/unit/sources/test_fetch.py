"""Downloads, the mirror, the proxy and images, against a server on loopback."""

import base64
import hashlib
import io
import json
import os
import socket
import tarfile
import zipfile

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.module_utils.sources import fetch, registry
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.sources import addresses
from lab.static_registry import image_files

BODY = bytes(range(256)) * 40
SUM = hashlib.sha256(BODY).hexdigest()
CUT = (200, {"Content-Length": len(BODY)}, BODY[:1000])


@pytest.fixture
def target(tmp_path):
    return tmp_path / "downloads" / "file.run"


def failure(call, *arguments):
    with pytest.raises(Problem) as caught:
        call(*arguments)
    return caught.value.finding


@pytest.mark.parametrize(
    ("answer", "kind", "attempts"),
    [
        (b"\xef\xbb\xbf\r\n<!DOCTYPE html><title>Sign in</title>", "download-not-a-file", 1),
        (BODY[:-1], "checksum-mismatch", 1),
        (b"", "checksum-mismatch", 1),
        (CUT, "download-incomplete", 4),
        ((404, {}, b""), "download-failed", 1),
        ((503, {}, b""), "download-failed", 4),
    ],
    ids=["page", "short", "empty", "cut", "404", "503"],
)
def test_each_bad_answer_has_its_finding_and_leaves_nothing(web, target, answer, kind, attempts):
    web.routes["/f"] = answer
    assert failure(fetch.fetch_file, web.url + "/f", str(target), SUM)["id"] == kind
    assert len(web.requests) == attempts
    assert list(target.parent.iterdir()) == []


@pytest.mark.parametrize("rest", [(206, {}, BODY[1000:]), BODY], ids=["ranges", "no ranges"])
def test_a_cut_download_goes_on(web, target, rest):
    web.routes["/f"] = [CUT, (502, {}, b""), rest]
    fetch.fetch_file(web.url + "/f", str(target), SUM)
    assert target.read_bytes() == BODY
    assert web.requests[-1][1]["Range"] == "bytes=1000-"


def test_a_damaged_copy_is_replaced(web, target):
    target.parent.mkdir()
    target.write_bytes(b"old")
    web.routes["/f"] = BODY
    fetch.fetch_file(web.url + "/f", str(target), SUM)
    assert target.read_bytes() == BODY


def test_the_proxy_gets_its_password_and_no_finding_does(web, target):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/f"
        wanted = ALL.read_settings(
            {"gpufleet_proxy": web.url.replace("//", "//me:s%40cret@"), "gpufleet_proxy_exceptions": []}
        )
        artifact = {"name": "f", "url": url, "sha256": SUM}
        web.routes[url] = [(407, {}, b""), BODY]
        refusal = failure(addresses.fetch_here, artifact, target, wanted)
        assert "407" in refusal["message"] and "cret" not in json.dumps(refusal)
        addresses.fetch_here(artifact, target, wanted)
    assert web.requests[-1][1]["Proxy-Authorization"] == "Basic " + base64.b64encode(b"me:s@cret").decode()


def test_a_mirror_may_have_a_login(web, target):
    def guarded(headers):
        allowed = headers["Authorization"] == "Basic " + base64.b64encode(b"me:s@cret").decode()
        return BODY if allowed else (401, {"WWW-Authenticate": 'Basic realm="mirror"'}, b"")

    web.routes["/m/vendor.example.org/f"] = guarded
    wanted = ALL.read_settings({"gpufleet_mirror": web.url.replace("//", "//me:s%40cret@") + "/m/\r\n"})
    addresses.fetch_here({"name": "f", "url": "https://vendor.example.org/f", "sha256": SUM}, target, wanted)
    assert target.read_bytes() == BODY
    assert "cret" not in addresses.source_arguments(wanted)["mirror"]


@pytest.mark.parametrize(
    "proxy", ["me:secret@localhost:3128", "http://me:secret/x@localhost", "http://me:secret#@localhost"]
)
def test_a_malformed_proxy_is_refused_without_quoting_it(proxy):
    refusal = failure(addresses.source_arguments, ALL.read_settings({"gpufleet_proxy": proxy}))
    assert refusal["id"] == "setting-invalid" and "secret" not in json.dumps(refusal)


@pytest.mark.parametrize(
    ("name", "kind"),
    [("http://127.0.0.1/a.deb", "checksum-missing"), ("http://127.0.0.1/a.rpm#sha256=12", "checksum-missing")],
)
def test_a_package_address_needs_its_sum(name, kind):
    assert failure(addresses.package_artifact, name)["id"] == kind


def test_a_wheel_comes_from_the_mirror_or_through_pip(web, tmp_path, target, monkeypatch):
    name, buffer = "demo-1.0-py3-none-manylinux2014_aarch64.whl", io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as wheel:
        wheel.writestr("demo-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: demo\nVersion: 1.0\n")
        wheel.writestr("demo-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    data = buffer.getvalue()
    artifact = {"name": name, "url": "pypi:demo==1.0", "sha256": hashlib.sha256(data).hexdigest()}
    web.routes[f"/pypi/{name}"] = data
    addresses.fetch_here(artifact, target, ALL.read_settings({"gpufleet_mirror": web.url}))
    assert target.read_bytes() == data

    (tmp_path / name).write_bytes(data)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    assert addresses.cached_here(artifact, ALL.read_settings({}), tmp_path).read_bytes() == data


def test_a_source_archive_is_found_on_the_index_and_not_run(web, target, monkeypatch):
    web.routes["/simple/my-demo/"] = (
        b'<!-- <a href="../../old/my_demo-1.tar.gz"> --><a href="../../a/my_demo-0.9.tar.gz">x</a>'
        b"<A HREF=../../a/my_demo-1.tar.gz#x>x</A>"
    )
    web.routes["/a/my_demo-1.tar.gz"] = BODY
    monkeypatch.setenv("PIP_INDEX_URL", web.url + "/simple")
    monkeypatch.setenv("PIP_CERT", os.devnull)
    before = dict(os.environ)
    artifact = {"name": "my_demo-1.tar.gz", "url": "pypi:My_Demo==1", "sha256": SUM}
    addresses.fetch_here(artifact, target, ALL.read_settings({}))
    assert (target.read_bytes(), dict(os.environ)) == (BODY, before)


def test_a_large_file_is_hashed_once_until_it_changes(tmp_path, monkeypatch):
    path, hashed = tmp_path / "large", []
    monkeypatch.setattr(addresses, "sha256_of", lambda name: hashed.append(name) or str(len(hashed)))
    path.write_bytes(bytes(2 << 20))
    assert [addresses.remembered_sha256(path), addresses.remembered_sha256(path)] == ["1", "1"]
    path.with_name("new").write_bytes(b"x" * (2 << 20))
    path.with_name("new").replace(path)
    assert addresses.remembered_sha256(path) == "2"


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("python", "docker.io/library/python:latest"),
        (" python:3.12\r\n", "docker.io/library/python:3.12"),
        ("nvidia/cuda:12", "docker.io/nvidia/cuda:12"),
        ("localhost:5000/a/b", "localhost:5000/a/b:latest"),
        ("nvcr.io/a:1@sha256:" + SUM, "nvcr.io/a@sha256:" + SUM),
    ],
)
def test_image_names(typed, canonical):
    assert registry.parse_image(typed).canonical == canonical


@pytest.mark.parametrize("typed", ["", "--all", "a b", "a@sha256:12"])
def test_what_is_no_image_name_is_refused(typed):
    assert failure(registry.parse_image, typed)["id"] == "setting-invalid"


@pytest.fixture
def image(web):
    """An image for two processors, behind a registry that wants a token."""
    files, digest = image_files("team/app", "1", b"layer", ("amd64", "arm64"))
    challenge = (401, {"WWW-Authenticate": f'Bearer realm="{web.url}/token",service="registry"'}, b"")
    web.routes["/token"] = b'{"token": "t"}'
    for path, data in files.items():
        web.routes["/" + path] = lambda headers, data=data: (
            data if headers["Authorization"] == "Bearer t" else challenge
        )
    return registry.parse_image(f"{web.url[7:]}/team/app:1@{digest}")


def test_an_image_is_saved_for_the_nodes_processor(image, target):
    registry.save_image(image, "aarch64", str(target), None)
    with tarfile.open(target) as archive:
        (entry,) = json.load(archive.extractfile("manifest.json"))
        assert json.load(archive.extractfile(entry["Config"]))["architecture"] == "arm64"
        assert set(archive.getnames()) == {"manifest.json", entry["Config"], *entry["Layers"]}
    assert entry["RepoTags"] == [image.loaded]


@pytest.mark.parametrize("part", ["manifests", "blobs"])
def test_a_changed_part_of_an_image_is_refused(web, image, target, part):
    web.routes.update({path: b"{}" for path in web.routes if part in path})
    assert failure(registry.save_image, image, "x86_64", str(target), None)["id"] == "checksum-mismatch"
    assert not target.exists()
