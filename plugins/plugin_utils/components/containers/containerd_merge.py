# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Merges wanted settings into containerd's files, for config versions 1 to 4.

A setting goes into the last file that already has its plugin's table. Before containerd 2.1 that file replaces the
table in all the others, so a drop-in of our own would drop the site's settings, and an edit to the root would be lost.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from ....module_utils.components.containers import containerd_files as files
from ....module_utils.components.containers.config_text import Malformed, dig, refusal, table_at
from ....module_utils.components.containers.containerd_files import Source
from ....module_utils.components.containers.wants import Want, unmet
from ....module_utils.core.findings import Problem
from ....module_utils.core.versions import at_least
from .toml_edit import with_value

RUNC = "io.containerd.runc.v2"
PLAIN_SETTINGS = ("default_runtime", "cdi", "sandbox_image", "cni_bin_dir", "cni_conf_dir")


def merge(sources: list[Source], want: Want, release: str | None) -> dict[str, str]:
    """The new text of each file that must change."""
    config = _Config(sources, release)
    if unmet(config.view, want):
        if want.get("cri"):
            config.enable_cri()
        config.give_version()
        if "nvidia" in want:
            config.add_nvidia(want["nvidia"])
        for runtime, value in want.get("systemd_cgroup", {}).items():
            config.set_cgroup(runtime, value)
        for name in PLAIN_SETTINGS:
            if name in want and config.view.get(name, want[name]) != want[name]:
                config.set_plain(name, want[name])
    return {new.path: new.text for old, new in zip(sources, config.sources, strict=True) if new.text != old.text}


class _Config:
    def __init__(self, sources: list[Source], release: str | None) -> None:
        self.sources, self.release = list(sources), release

    @property
    def view(self) -> dict[str, Any]:
        return files.view(self.sources, self.release)

    @property
    def runtimes(self) -> dict[str, Any]:
        return table_at(files.effective("runtimes", self.sources, self.release))

    def enable_cri(self) -> None:
        for source in list(self.sources):
            disabled = source.data.get("disabled_plugins", [])
            if any(name in files.CRI_NAMES for name in disabled):
                self._write(source, ["disabled_plugins"], [name for name in disabled if name not in files.CRI_NAMES])

    def give_version(self) -> None:
        """A file with no version is version 1. If it names no plugin, a newer one means the same."""
        root = self.sources[0]
        named = ("version", "plugins", "imports", "disabled_plugins", "required_plugins")
        if not any(root.data.get(key) for key in named):
            self._write(root, ["version"], 3 if at_least(self.release or "0", "2.0") else 2)

    def add_nvidia(self, binary: str) -> None:
        self._keep_runc()
        if "nvidia" not in self.runtimes:
            for keys, value in _leaves(self._model()):
                self._set("runtimes", value, "nvidia", *keys)
        self._give_type("nvidia")
        self._set("runtimes", binary, "nvidia", "options", "BinaryName")

    def set_cgroup(self, runtime: str, value: bool) -> None:
        if bool(dig(self.runtimes, runtime, "options", "SystemdCgroup")) != value:
            self._keep_runc()
            self._give_type(runtime)
            self._set("runtimes", value, runtime, "options", "SystemdCgroup")

    def set_plain(self, name: str, value: str | bool) -> None:
        folders = files.effective("cni_bin_dirs", self.sources, self.release) or []
        # The single folder is deprecated from 2.1 on, and containerd refuses a file that has both keys.
        is_modern = at_least(self.release or "0", "2.1") and not self.view["cni_bin_dir"]
        if name == "cni_bin_dir" and (folders or is_modern):
            self._set("cni_bin_dirs", [value, *(folder for folder in folders if folder != value)])
            return
        if name == "default_runtime":
            self._refuse_old_default()
        self._set(name, value)

    def _keep_runc(self) -> None:
        """A table of runtimes in the file replaces the built-in one, which holds runc."""
        if not self.runtimes:
            self._give_type("runc")

    def _give_type(self, runtime: str) -> None:
        if not dig(self.runtimes, runtime, "runtime_type"):
            self._set("runtimes", RUNC, runtime, "runtime_type")

    def _model(self) -> dict[str, Any]:
        """The entry whose options the nvidia runtime shares. Sandboxes such as Kata have other options."""
        entries = [table_at(self.runtimes, name) for name in (self.view["default_runtime"], "runc", "crun")]
        return next((entry for entry in entries if entry and entry.get("runtime_type", RUNC) in (RUNC, "")), {})

    def _refuse_old_default(self) -> None:
        source = self._home("runtimes")
        plugin = files.runtime_plugin(files.version_in(source, self.sources))
        if dig(source.data, "plugins", plugin, "containerd", "default_runtime", "runtime_type"):
            raise Problem(
                "containerd-config-unsafe",
                f"{source.path} has the old table containerd.default_runtime, which overrides default_runtime_name.",
                fix="Move that table to containerd.runtimes, or leave nvidia_container_toolkit_default_runtime off.",
            )

    def _home(self, setting: str) -> Source:
        return (files.holders(setting, self.sources) or self.sources[:1])[-1]

    def _set(self, setting: str, value: Any, *below: str) -> None:
        source = self._home(setting)
        self._write(
            source, ["plugins", *files.place_of(setting, files.version_in(source, self.sources)), *below], value
        )

    def _write(self, source: Source, keys: Sequence[str], value: Any) -> None:
        try:
            edited = files.parsed(source.path, with_value(source.text, keys, value))
        except Malformed as error:
            raise refusal(error.at(source.path)) from None
        self.sources = [edited if item.path == source.path else item for item in self.sources]


def _leaves(table: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Plain values first, so that each table's header comes before those of the tables in it."""
    for key, value in sorted(table.items(), key=lambda pair: isinstance(pair[1], dict)):
        if isinstance(value, dict):
            yield from (((key, *keys), leaf) for keys, leaf in _leaves(value))
        else:
            yield (key,), value
