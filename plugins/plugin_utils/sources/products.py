# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the fleet has built, kept on the controller as NAME/manifest.json and the file that it describes."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...module_utils.builds.layout import read_json
from ...module_utils.builds.order import Order
from ...module_utils.core.files import sha256_of
from ...module_utils.core.findings import Problem
from ...module_utils.core.versions import at_least
from ..core.settings import Settings
from .build_locks import follows

MANIFEST = "manifest.json"
IN_BUNDLE = "builds"


class Product(NamedTuple):
    path: Path
    manifest: dict[str, Any]


def digest(inputs: Any) -> str:
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()[:12]


def needs_network(order: Order) -> bool:
    """What conda or pip feeds has to be in a bundle ready made."""
    return "lock" in order


def cache_folder(settings: Settings) -> Path:
    return Path(settings["gpufleet_build_cache"]).expanduser().absolute()


def find(order: Order, settings: Settings) -> Product | None:
    bundle = [Path(settings["gpufleet_bundle"]).expanduser() / IN_BUNDLE] if settings["gpufleet_bundle"] else []
    for folder in [*bundle, cache_folder(settings)]:
        for path in sorted(folder.glob(f"{order['name']}*/{MANIFEST}")):
            manifest = read_json(str(path))
            if serves(manifest, order) and (path.parent / manifest.get("file", "")).is_file():
                return Product(path.parent / manifest["file"], manifest)
    return None


def serves(manifest: Mapping[str, Any], order: Order) -> bool:
    """A TensorFlow wheel also serves fewer GPUs than it was built for, so that --limit builds nothing."""
    if manifest.get("name") != order["name"] or not follows(manifest, order):
        return False
    if order["kind"] != "wheel":
        return True
    return set(order["capabilities"]) <= set(manifest["capabilities"]) and at_least(order["glibc"], manifest["glibc"])


def store(manifest: dict[str, Any], settings: Settings, fetch: Callable[[str], None]) -> None:
    """Have `fetch` write the product, check it, and let it appear whole."""
    cache = cache_folder(settings)
    variant = f"-{digest(manifest['capabilities'])}" if "capabilities" in manifest else ""
    names = (manifest["name"] + variant, manifest["file"])
    if any(os.path.basename(name) != name or name.startswith(".") for name in names):
        raise Problem("internal-error", "A build's manifest holds a path where a name belongs.", names)
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache, prefix=".partial-") as scratch:
        partial = Path(scratch) / names[0]
        partial.mkdir()
        fetch(str(partial / manifest["file"]))
        if sha256_of(str(partial / manifest["file"])) != manifest["sha256"]:
            raise Problem("checksum-mismatch", f"{manifest['file']} was damaged on its way to the controller.")
        (partial / MANIFEST).write_text(json.dumps(manifest, indent=1, sort_keys=True) + "\n")
        shutil.rmtree(cache / names[0], ignore_errors=True)
        partial.rename(cache / names[0])


def export(orders: Iterable[Order], settings: Settings, bundle: str | Path) -> list[Path]:
    """Copy the products into a bundle, and return the files. What needs no network can also be built on the spot."""
    files = []
    for order in orders:
        product = find(order, dict(settings, gpufleet_bundle=None))
        if not product and needs_network(order):
            raise not_built(order)
        if product:
            folder = Path(bundle) / IN_BUNDLE / product.path.parent.name
            if read_json(str(folder / MANIFEST)) != product.manifest or not (folder / product.path.name).exists():
                folder.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(product.path, folder / product.path.name)
                shutil.copyfile(product.path.with_name(MANIFEST), folder / MANIFEST)
            files += [folder / MANIFEST, folder / product.path.name]
    return files


def not_built(order: Order) -> Problem:
    return Problem(
        "build-not-in-bundle",
        f"{order['name']} has not been built, and building it needs a network.",
        [f"{key}: {json.dumps(value)}" for key, value in sorted(order["inputs"].items())],
    )
