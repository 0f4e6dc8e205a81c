import json
import re
import sys

import pytest
import tomlkit
from ansible_collections.gpufleet.stack.plugins.module_utils.components.containers import containerd_files as files
from ansible_collections.gpufleet.stack.plugins.module_utils.components.containers.wants import unmet
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.containers.containerd_merge import merge
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from unit.containers.engines import CRI, RUNTIME, runtime

WANT = {"cri": True, "nvidia": RUNTIME}
FOR_CLUSTER = dict(WANT, systemd_cgroup={"runc": True, "nvidia": True}, sandbox_image="pause:9", cni_bin_dir="/opt/cni")
OURS = ("SystemdCgroup", "sandbox_image", "sandbox", "bin_dir", "default_runtime_name", "disabled_plugins", "bin_dirs")


def merged(*texts, want=WANT, release="1.7.24"):
    """The files afterwards. Whatever they were, they then hold what is wanted, and a second merge changes nothing."""
    sources = [files.parsed(f"/etc/{number}.toml", text) for number, text in enumerate(texts)]
    edits = merge(sources, want, release)
    after = [files.parsed(item.path, edits.get(item.path, item.text)) for item in sources]
    assert unmet(files.view(after, release), want) == []
    assert merge(after, want, release) == {}
    for old, new in zip(sources, after, strict=True):
        kept = dict(leaves(new.data))
        assert all(kept[keys] == value for keys, value in leaves(old.data) if keys[-1] not in OURS)
        assert re.findall("#.*", new.text) == re.findall("#.*", old.text)
    return after


def leaves(table, above=()):
    for key, value in table.items():
        yield from leaves(value, (*above, key)) if isinstance(value, dict) else [((*above, key), value)]


def runtimes(source, version):
    return source.data["plugins"][CRI[version].strip("\"'")]["containerd"]["runtimes"]


@st.composite
def site_files(draw):
    """Some of a site's settings, with each table written as a header, as dotted keys or inline."""
    version = draw(st.sampled_from([1, 2, 3, 4]))
    cri = ("plugins", files.runtime_plugin(version))
    pool = {
        ("root",): "/data/containerd",
        ("grpc", "gid"): 5,
        ("plugins", "other", "path"): "/opt",
        (*cri, "enable_selinux"): True,
        (*cri, "cni", "bin_dir"): "/usr/lib/cni",
        (*cri, "registry", "mirrors", "docker.io", "endpoint"): ["https://mirror.example.org"],
        (*cri, "containerd", "snapshotter"): "zfs",
        (*cri, "containerd", "runtimes", "runc", "runtime_type"): "io.containerd.runc.v2",
        (*cri, "containerd", "runtimes", "runc", "options", "SystemdCgroup"): draw(st.booleans()),
        (*cri, "containerd", "runtimes", "runc", "options", "NoPivotRoot"): True,
        (*cri, "containerd", "runtimes", "kata", "runtime_type"): "io.containerd.kata.v2",
    }
    data = {"version": version} if version > 1 else {}
    for keys in draw(st.lists(st.sampled_from(sorted(pool)), unique=True)):
        table = data
        for key in keys[:-1]:
            table = table.setdefault(key, {})
        table[keys[-1]] = pool[keys]

    def name(keys):
        return ".".join(json.dumps(key) if "." in key else key for key in keys)

    def inline(value):
        if not isinstance(value, dict):
            return json.dumps(value)
        return "{" + ", ".join(f"{name([key])} = {inline(item)}" for key, item in value.items()) + "}"

    def sections(table, above):
        lines, below = [f"[{name(above)}]  # section"] if above else ["# the site's"], []
        for key, value in table.items():
            style = draw(st.sampled_from(["header", "header", "dotted", "inline"])) if isinstance(value, dict) else ""
            if style == "header":
                below += sections(value, (*above, key))
            elif style == "dotted":
                lines += [f"  {name(keys)} = {inline(leaf)}" for keys, leaf in leaves(value, (key,))]
            else:
                lines.append(f"  {name([key])} = {inline(value)}  # because")
        # A table that only holds tables needs no header.
        return ([] if above and len(lines) == 1 and draw(st.booleans()) else ["\n".join(lines)]) + below

    first, *rest = sections(data, ())
    return "\n".join([first, *draw(st.permutations(rest))]) + draw(st.sampled_from(["", "\n"]))


@settings(phases=[Phase.generate])
@given(site_files(), st.sampled_from([WANT, FOR_CLUSTER, dict(WANT, default_runtime="nvidia")]))
def test_any_file_keeps_its_settings_and_comments(text, want):
    (after,) = merged(text, want=want)
    assert tomlkit.parse(after.text).unwrap() == after.data


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_the_runtime_goes_under_the_table_of_the_file_s_version(version):
    head = f"version = {version}\n" if version > 1 else ""
    (after,) = merged(head + runtime("runc", version))
    assert runtimes(after, version)["nvidia"] == {
        "runtime_type": "io.containerd.runc.v2",
        "options": {"SystemdCgroup": True, "BinaryName": RUNTIME},
    }
    assert after.text.startswith(head + runtime("runc", version))
    assert tomlkit.parse(after.text).unwrap() == after.data


@pytest.mark.parametrize(("release", "version"), [("1.6.20", 2), ("2.1.9", 3)])
@pytest.mark.parametrize("text", ["", "\n", '# Docker\'s\ndisabled_plugins = ["cri"]\n'])
def test_a_file_that_names_no_plugin_gets_a_version_and_keeps_runc(text, release, version):
    (after,) = merged(text, release=release)
    assert after.data["version"] == version
    assert set(runtimes(after, version)) == {"runc", "nvidia"}


def test_only_cri_leaves_the_disabled_plugins():
    (after,) = merged('disabled_plugins = ["zfs", "cri"]\n')
    assert after.data["disabled_plugins"] == ["zfs"]
    assert "version" not in after.data


def test_the_import_that_wins_is_the_one_that_is_edited():
    texts = ["version = 2\n" + runtime("runc", systemd=False), runtime("runc"), "[metrics]\naddress = 'a'\n"]
    root, winner, other = merged(*texts)
    assert (root.text, other.text) == (texts[0], texts[2])
    assert runtimes(winner, 2)["nvidia"]["options"]["SystemdCgroup"] is True


def test_from_2_1_the_options_come_from_all_files():
    texts = ["version = 3\n" + runtime("runc", 3), f"version = 3\n[plugins.{CRI[3]}]\nenable_selinux = true\n"]
    _root, drop_in = merged(*texts, release="2.1.0")
    assert runtimes(drop_in, 3) == {
        "nvidia": {"runtime_type": "io.containerd.runc.v2", "options": {"SystemdCgroup": True, "BinaryName": RUNTIME}}
    }


def test_version_3_keeps_the_sandbox_image_with_the_images_plugin():
    (after,) = merged(f"version = 3\n[plugins.{CRI[3]}.cni]\nbin_dirs = ['/a']\n", want=FOR_CLUSTER, release="2.1.9")
    assert after.data["plugins"]["io.containerd.cri.v1.images"] == {"pinned_images": {"sandbox": "pause:9"}}
    assert after.data["plugins"]["io.containerd.cri.v1.runtime"]["cni"] == {"bin_dirs": ["/opt/cni", "/a"]}


def test_a_sandbox_runtime_is_not_the_model():
    kata = f"[plugins.{CRI[2]}.containerd]\ndefault_runtime_name = 'kata'\nruntimes.kata.runtime_type = 'kata.v2'\n"
    (after,) = merged("version = 2\n" + kata + runtime("runc"))
    assert runtimes(after, 2)["nvidia"]["runtime_type"] == "io.containerd.runc.v2"


def test_a_default_that_would_have_no_effect_is_refused():
    text = "[plugins.cri.containerd.default_runtime]\nruntime_type = 'io.containerd.runtime.v1.linux'\n"
    with pytest.raises(Problem, match="overrides default_runtime_name"):
        merged(text, want=dict(WANT, default_runtime="nvidia"))


def test_a_value_where_a_table_belongs_is_refused():
    with pytest.raises(Problem, match="containerd must be a table"):
        merged(f"version = 2\n[plugins.{CRI[2]}]\ncontainerd = 1\n")


@pytest.mark.parametrize(("name", "version"), [("v1", 1), ("v1-cri-disabled", 1), ("v2-imports", 2), ("v3-eks", 3)])
def test_samples(samples, name, version):
    (after,) = merged((samples / "containerd_config" / f"{name}.toml").read_text())
    entry = runtimes(after, version)["nvidia"]
    assert entry["options"].get("SystemdCgroup", False) is (version > 1)
    assert ("base_runtime_spec" in entry) is (name == "v3-eks")


def test_a_controller_without_tomlkit_is_told_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "tomlkit", None)
    with pytest.raises(Problem) as refusal:
        merged("version = 2\n")
    assert "pip install tomlkit" in refusal.value.finding["fix"]
