"""The catalog agrees with itself and with the code, and the maintainer's command keeps it so."""

import functools
import hashlib
import http.server
import json
import re
import runpy
import shutil
import threading

import pytest
import yaml
from ansible_collections.gpufleet.stack.plugins.module_utils.core.versions import at_least, leading
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.catalog import shipped
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.collection import ROOT, load_yaml
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.finding_catalog import SEVERITIES, kinds

CATALOG = shipped()
FILES = [
    (section, version, arch, file)
    for section in ("drivers", "cuda", "cudnn", "nccl", "fabric_manager", "nvlsm")
    for version, entry in CATALOG[section].items()
    for arch, file in entry.get("files", {}).items()
]


def test_no_section_or_finding_is_defined_twice():
    for pattern in ("catalog/*.yml", "catalog/findings/*.yml"):
        names = [name for path in ROOT.glob(pattern) for name in load_yaml(path)]
        assert len(names) == len(set(names))


def test_every_file_is_its_own_versions_and_has_its_own_checksum():
    for section, version, arch, file in FILES:
        assert version.partition("+")[0] in file["url"], (section, version)
        assert file["url"].startswith(("https://", "pypi:"))
        assert bool(re.search("aarch64|sbsa", file["url"])) == (arch == "aarch64"), file["url"]
        assert re.fullmatch("[0-9a-f]{64}", file.get("sha256", "0" * 64))
    sums = [file["sha256"] for *_place, file in FILES if "sha256" in file]
    assert len(sums) == len(set(sums))


def test_releases_belong_to_known_branches_and_toolkits():
    assert {leading(version, 1) for version in CATALOG["drivers"]} <= set(CATALOG["driver_branches"])
    assert {leading(version, 2) for version in CATALOG["cuda"]} == set(CATALOG["cuda_targets"])
    assert {entry["nvlsm"] for entry in CATALOG["fabric_manager"].values() if "nvlsm" in entry} <= set(CATALOG["nvlsm"])


def test_a_toolkit_never_needs_a_branch_that_cannot_run_it():
    for version, entry in CATALOG["cuda"].items():
        branch = CATALOG["driver_branches"].get(leading(entry["min_driver"], 1))
        assert not branch or at_least(branch["max_cuda"], leading(version, 2)), version
        assert at_least(entry["min_driver"], entry.get("min_driver_compatible", "0")), version


def test_every_finding_that_the_code_raises_is_described():
    sources = [*ROOT.glob("plugins/**/*.py"), *ROOT.glob("roles/*/tasks/*.yml")]
    pattern = r'(?:Problem|finding)\(\s*"([a-z][a-z-]+)"|\bid: ([a-z]+-[a-z-]+)\b'
    raised = {"".join(found) for path in sources for found in re.findall(pattern, path.read_text())}
    assert len(raised) > 50
    assert raised - set(kinds()) == set()
    for kind in kinds().values():
        assert kind["title"] and kind["cause"] and kind["fix"] and kind.get("severity", "error") in SEVERITIES


@pytest.fixture
def add_release(tmp_path):
    """Runs the command on a copy of the catalog, against files of our own on loopback."""
    shutil.copytree(ROOT / "catalog", tmp_path / "catalog")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "www")
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def add(product, version, published, file):
        for path, text in published.items():
            (tmp_path / "www" / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "www" / path).write_text(text)
        options = [f"--mirror=http://127.0.0.1:{server.server_port}", f"--catalog={tmp_path / 'catalog'}"]
        runpy.run_path(str(ROOT / "tools/add_release.py"))["main"]([product, version, *options])
        return yaml.load((tmp_path / "catalog" / file).read_text(), yaml.CSafeLoader)

    yield add
    server.shutdown()
    server.server_close()


COMPUTE = "developer.download.nvidia.com/compute"


def test_a_driver_is_added_and_nothing_else_moves(add_release):
    published = {"download.nvidia.com/XFree86/Linux-x86_64/580.999/NVIDIA-Linux-x86_64-580.999.run.sha256sum": "a" * 64}
    drivers = add_release("driver", "580.999", published, "drivers.yml")["drivers"]
    assert drivers.pop("580.999")["files"]["x86_64"]["sha256"] == "a" * 64
    assert drivers == CATALOG["drivers"]


def test_cudnn_is_added_for_each_cuda(add_release):
    archive = {"relative_path": "cudnn/x.tar.xz", "sha256": "b" * 64}
    manifest = {"cudnn": {"version": "9.99.0.1", "cuda_variant": ["13"], "linux-x86_64": {"cuda13": archive}}}
    published = {f"{COMPUTE}/cudnn/redist/redistrib_9.99.0.json": json.dumps(manifest)}
    entry = add_release("cudnn", "9.99.0", published, "cuda_libraries.yml")["cudnn"]["9.99.0.1+cuda13"]
    assert (entry["cuda"], entry["files"]["x86_64"]["url"]) == (
        ["13"],
        f"https://{COMPUTE}/cudnn/redist/cudnn/x.tar.xz",
    )


def test_a_runfile_gets_its_sha256_only_if_its_md5_is_nvidias(add_release):
    published = {
        f"{COMPUTE}/cuda/13.5.1/docs/sidebar/md5sum.txt": hashlib.md5(b"run").hexdigest() + "  cuda_13.5.1_linux.run",
        f"{COMPUTE}/cuda/13.5.1/local_installers/cuda_13.5.1_linux.run": "run",
    }
    entry = add_release("cuda", "13.5.1", published, "cuda.yml")["cuda"]["13.5.1"]
    assert (entry["min_driver"], entry["files"]["x86_64"]["sha256"]) == ("620", hashlib.sha256(b"run").hexdigest())
    with pytest.raises(SystemExit, match="MD5"):
        add_release("cuda", "13.5.1", {list(published)[1]: "cut"}, "cuda.yml")


def test_a_release_that_is_not_published_is_refused(add_release):
    with pytest.raises(SystemExit, match="has no driver 580.999"):
        add_release("driver", "580.999", {}, "drivers.yml")
