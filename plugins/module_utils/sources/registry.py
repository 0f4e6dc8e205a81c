# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Fetching a public image into an archive that docker, podman and containerd all load.

An engine cannot do this for us: none reads a file mirror, Docker's daemon ignores its client's proxy, and the
machine that makes a bundle may have no engine.
"""

import hashlib
import io
import json
import os
import re
import tarfile
import tempfile
from typing import Any, Callable, Dict, NamedTuple, Optional, TypeVar
from urllib.parse import urlencode

from ..core.findings import Problem
from .fetch import fetch_bytes, fetch_file, http_error, make_readable_folder
from .mirror import mirrored

ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
MEDIA_TYPES = (
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.docker.distribution.manifest.v2+json",
)
_REFERENCE = re.compile(
    r"([a-zA-Z0-9][\w.-]*(?::\d+)?(?:/[\w.-]+)+|\w[\w.-]*)(?::(\w[\w.-]*))?(?:@(sha256:[0-9a-f]{64}))?"
)

Value = TypeVar("Value")


class Image(NamedTuple):
    host: str
    path: str
    tag: str
    digest: Optional[str]

    @property
    def canonical(self) -> str:
        return "{0}/{1}{2}".format(self.host, self.path, "@" + self.digest if self.digest else ":" + self.tag)

    @property
    def loaded(self) -> str:
        """An archive does not keep an image's digest, so that becomes its tag."""
        return "{0}/{1}:{2}".format(self.host, self.path, self.digest.replace(":", "-") if self.digest else self.tag)


def parse_image(reference: str) -> Image:
    match = _REFERENCE.fullmatch(reference.strip())
    if not match:
        raise Problem("setting-invalid", "'{0}' is not the name of an image.".format(reference))
    name, tag, digest = match.groups()
    host, slash, path = name.partition("/")
    if not slash or not (host == "localhost" or "." in host or ":" in host):
        host, path = "docker.io", name
    if host == "docker.io" and "/" not in path:
        path = "library/" + path
    return Image(host, path, tag or "latest", digest)


def save_image(image: Image, architecture: str, archive: str, mirror: Optional[str]) -> None:
    registry = _Registry(image, mirror)
    manifest = registry.manifest_for(architecture)
    names = [_hex(entry["digest"]) for entry in [manifest["config"]] + manifest["layers"]]
    listing = json.dumps([{"Config": names[0], "RepoTags": [image.loaded], "Layers": names[1:]}]).encode()
    make_readable_folder(os.path.dirname(archive))
    with tempfile.TemporaryDirectory(dir=os.path.dirname(archive), prefix=".image-") as folder:
        with tarfile.open(os.path.join(folder, "image.tar"), "w") as tar:
            for name in dict.fromkeys(names):
                blob = os.path.join(folder, "blobs", name)
                registry.blob(name, blob)
                if name == names[0]:
                    _require_architecture(image, blob, architecture)
                with open(blob, "rb") as stream:
                    tar.addfile(_member(name, os.path.getsize(blob)), stream)
                os.unlink(blob)
            tar.addfile(_member("manifest.json", len(listing)), io.BytesIO(listing))
        os.replace(os.path.join(folder, "image.tar"), archive)


def require_image(image: Image, architecture: str, mirror: Optional[str]) -> None:
    """That the registry has it for this processor. None of its layers is fetched."""
    registry = _Registry(image, mirror)
    name = _hex(registry.manifest_for(architecture)["config"]["digest"])
    with tempfile.TemporaryDirectory() as folder:
        registry.blob(name, os.path.join(folder, "blobs", name))
        _require_architecture(image, os.path.join(folder, "blobs", name), architecture)


class _Registry:
    def __init__(self, image: Image, mirror: Optional[str]) -> None:
        host = "registry-1.docker.io" if image.host == "docker.io" else image.host
        scheme = "http" if host.partition(":")[0] in ("localhost", "127.0.0.1") else "https"
        self.base = mirrored("{0}://{1}/v2/{2}".format(scheme, host, image.path), mirror)
        self.image, self.mirror = image, mirror
        self.headers = {"Accept": ", ".join(MEDIA_TYPES)}

    def manifest_for(self, architecture: str) -> Dict[str, Any]:
        manifest = self.manifest(self.image.digest or self.image.tag)
        return self.manifest(_digest_for(self.image, manifest, architecture)) if "manifests" in manifest else manifest

    def manifest(self, name: str) -> Dict[str, Any]:
        url = "{0}/manifests/{1}".format(self.base, name)
        body = self._authorized(lambda: fetch_bytes(url, self.headers))
        if name.startswith("sha256:") and hashlib.sha256(body).hexdigest() != _hex(name):
            raise Problem("checksum-mismatch", "The manifest of {0} has another digest.".format(self.image.canonical))
        manifest = _document(body, url)
        if "manifests" not in manifest and not {"config", "layers"} <= set(manifest):
            raise Problem("image-failed", "{0} is not the manifest of an image.".format(url))
        return manifest

    def blob(self, sha256: str, path: str) -> None:
        self._authorized(
            lambda: fetch_file("{0}/blobs/sha256:{1}".format(self.base, sha256), path, sha256, self.headers)
        )

    def _authorized(self, request: Callable[[], Value]) -> Value:
        """Even public images need a token, which can run out during a long pull."""
        try:
            return request()
        except Problem as problem:
            error = http_error(problem)
            challenge = error.headers.get("WWW-Authenticate", "") if error and error.code == 401 else ""
            fields = dict(re.findall(r'(\w+)="([^"]*)"', challenge))
            if not challenge.startswith("Bearer") or not fields.get("realm", "").startswith(("https://", "http://")):
                raise
        realm = mirrored(fields.pop("realm"), self.mirror)
        query = {"service": fields.get("service", ""), "scope": "repository:{0}:pull".format(self.image.path)}
        answer = _document(fetch_bytes(realm + ("&" if "?" in realm else "?") + urlencode(query)), realm)
        self.headers["Authorization"] = "Bearer {0}".format(answer.get("token") or answer.get("access_token"))
        return request()


def _document(body: bytes, url: str) -> Dict[str, Any]:
    try:
        return dict(json.loads(body.decode()))
    except (ValueError, TypeError):
        excerpt = " ".join(body[:200].decode("utf-8", "replace").split())
        raise Problem("download-not-a-file", "{0} did not answer like a registry.".format(url), [excerpt]) from None


def _digest_for(image: Image, index: Dict[str, Any], architecture: str) -> str:
    for entry in index["manifests"]:
        platform = entry.get("platform") or {}
        if (platform.get("os"), platform.get("architecture")) == ("linux", ARCHITECTURES[architecture]):
            return "sha256:" + _hex(entry["digest"])
    raise Problem("image-failed", "{0} is not built for {1}.".format(image.canonical, architecture))


def _require_architecture(image: Image, configuration: str, architecture: str) -> None:
    with open(configuration, "rb") as stream:
        if _document(stream.read(), image.canonical).get("architecture") != ARCHITECTURES[architecture]:
            raise Problem("image-failed", "{0} is not built for {1}.".format(image.canonical, architecture))


def _hex(digest: str) -> str:
    """A registry's word becomes a file name, so it must be a digest and nothing else."""
    if not re.fullmatch(r"sha256:[0-9a-f]{64}", digest):
        raise Problem("image-failed", "The registry named a part by something other than a SHA-256.", [digest])
    return digest[len("sha256:") :]


def _member(name: str, size: int) -> tarfile.TarInfo:
    member = tarfile.TarInfo(name)
    member.size = size
    return member
