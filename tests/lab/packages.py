"""Small archives, .deb packages and apt repositories, made from a dict of path to content.

Content is text, bytes, a Path or a Link. Text that starts with "#!" becomes executable.
"""

import email.utils
import gzip
import hashlib
import io
import shutil
import tarfile
import tempfile
from pathlib import Path, PurePosixPath

from lab import architecture
from lab.host import cached, run


class Link(str):
    """Content that is a symbolic link to this target."""


def tar(files, compression=""):
    """A tar archive as bytes; the same files always give the same bytes."""
    paths = {PurePosixPath(path.lstrip("/")): content for path, content in files.items()}
    folders = {parent for path in paths for parent in path.parents if parent.name}
    buffer = io.BytesIO()
    with tarfile.open(
        fileobj=buffer, mode="w:xz" if compression == "xz" else "w", format=tarfile.GNU_FORMAT
    ) as archive:
        for path in sorted(folders | set(paths), key=lambda path: (isinstance(paths.get(path), Link), path)):
            entry, data = tarfile.TarInfo(str(path)), b""
            entry.mtime = 1767225600
            if path in folders:
                entry.type, entry.mode = tarfile.DIRTYPE, 0o755
            elif isinstance(paths[path], Link):
                entry.type, entry.linkname = tarfile.SYMTYPE, paths[path]
            else:
                data = as_bytes(paths[path])
                entry.size, entry.mode = len(data), 0o755 if data.startswith((b"#!", b"\x7fELF")) else 0o644
            archive.addfile(entry, io.BytesIO(data))
    return gzip.compress(buffer.getvalue(), 1, mtime=0) if compression == "gz" else buffer.getvalue()


def as_bytes(content):
    if isinstance(content, Path):
        return content.read_bytes()
    return content.encode() if isinstance(content, str) else content


def unpack(files, folder):
    """Write files below a folder."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    with tarfile.open(fileobj=io.BytesIO(tar(files))) as archive:
        archive.extraction_filter = lambda member, path: member
        archive.extractall(folder)


def stored(name, data):
    """The path of a cached file with this name and content."""
    key = hashlib.sha256(name.encode() + data).hexdigest()
    return cached("file", [key], lambda folder: (folder / name).write_bytes(data)) / name


def deb(name, version, files=None, scripts=None, **fields):
    """The path of a .deb. scripts maps postinst etc. to text; fields are e.g. Depends="dkms"."""
    fields = {
        "Package": name,
        "Version": version,
        "Architecture": architecture.DEBIAN,
        "Maintainer": "The lab <lab@example.org>",
        **{key.replace("_", "-"): value for key, value in fields.items()},
    }
    fields.setdefault("Description", "stand-in for tests")
    control = "".join(f"{key}: {value}\n" for key, value in fields.items() if value)
    members = {
        "debian-binary": b"2.0\n",
        "control.tar.gz": tar({"control": control, **(scripts or {})}, "gz"),
        "data.tar.gz": tar(files or {}, "gz"),
    }
    data = b"!<arch>\n"
    for member, body in members.items():
        data += (
            f"{member:<16}{0:<12}{0:<6}{0:<6}{100644:<8}{len(body):<10}`\n".encode() + body + b"\n" * (len(body) % 2)
        )
    return stored(f"{name}_{version.split(':')[-1]}_{fields['Architecture']}.deb", data)


def shared_library(soname, source="int stand_in;"):
    """The path of a small library that ldconfig accepts."""

    def build(folder):
        options = ["-shared", "-fPIC", "-nostdlib", "-fno-stack-protector", "-O1", f"-Wl,-soname,{soname}"]
        run(architecture.GCC, *options, "-xc", "-", "-o", folder / soname, input=source)

    return cached("library", [architecture.NAME, soname, source], build) / soname


class SigningKey:
    """An OpenPGP key for test repositories: .fingerprint, and .armored and .binary (paths of the public key)."""

    def __init__(self, name="lab"):
        def build(folder):
            with _Gpg() as gpg:
                gpg("--quick-generate-key", f"{name} <{name}@example.org>", "rsa2048", "sign", "never")
                gpg("--output", folder / "secret.gpg", "--export-secret-keys")
                gpg("--output", folder / "key.gpg", "--export")
                gpg("--output", folder / "key.asc", "--armor", "--export")
                lines = gpg("--with-colons", "--list-keys").stdout.splitlines()
            (folder / "fingerprint").write_text(next(line.split(":")[9] for line in lines if line.startswith("fpr")))

        folder = cached("key", [name], build)
        self.secret, self.binary, self.armored = folder / "secret.gpg", folder / "key.gpg", folder / "key.asc"
        self.fingerprint = (folder / "fingerprint").read_text()

    def sign(self, path, detached, inline=None):
        with _Gpg() as gpg:
            gpg("--import", self.secret)
            gpg("--output", detached, "--armor", "--detach-sign", path)
            if inline:
                gpg("--output", inline, "--clearsign", path)


class _Gpg:
    def __enter__(self):
        self.home = tempfile.mkdtemp(prefix="gpg")
        return lambda *words: run("gpg", "--homedir", self.home, "--batch", "--yes", "--passphrase", "", *words)

    def __exit__(self, *error):
        run("gpgconf", "--homedir", self.home, "--kill", "gpg-agent", check=False)
        shutil.rmtree(self.home, ignore_errors=True)


def apt_repository(folder, debs, key=None):
    """Add packages to the flat repository in folder (`deb URL /`), and sign it if a SigningKey is given."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for package in debs:
        shutil.copy(package, folder)
    index = ""
    for package in sorted(folder.glob("*.deb")):
        data = package.read_bytes()
        index += run("dpkg-deb", "--field", package).stdout
        index += f"Filename: ./{package.name}\nSize: {len(data)}\nSHA256: {hashlib.sha256(data).hexdigest()}\n\n"
    (folder / "Packages").write_text(index)
    (folder / "Release").write_text(
        f"Origin: lab\nDate: {email.utils.formatdate(usegmt=True)}\nArchitectures: {architecture.DEBIAN}\n"
        f"SHA256:\n {hashlib.sha256(index.encode()).hexdigest()} {len(index.encode())} Packages\n"
    )
    if key:
        key.sign(folder / "Release", folder / "Release.gpg", folder / "InRelease")
    return folder
