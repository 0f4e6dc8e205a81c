import json

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.containers import config_text, daemon_json
from ansible_collections.gpufleet.stack.plugins.module_utils.components.containers.wants import unmet
from hypothesis import given
from hypothesis import strategies as st
from unit.containers.engines import RUNTIME

LETTERS = 'a"\\ \né'
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(LETTERS, max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(LETTERS, max_size=4), inner, max_size=2),
    max_leaves=4,
)
entries = st.fixed_dictionaries({"path": st.sampled_from([RUNTIME, "/opt/other"])}, optional={"runtimeArgs": values})
configs = st.fixed_dictionaries(
    {},
    optional={
        "log-opts": values,
        "runtimes": st.none() | st.dictionaries(st.sampled_from(["nvidia", "kata"]), entries),
        "features": st.dictionaries(st.sampled_from(["cdi", "containerd-snapshotter"]), st.booleans()),
        "default-runtime": st.sampled_from(["kata", "nvidia"]),
        "data-root": values,
    },
)


def merge(config, want, version):
    return daemon_json.merged(config, want, daemon_json.view(config, version))


@given(configs, st.booleans(), st.sampled_from(["20.10.24", "26.1.5", "28.5.2"]), st.sampled_from([None, 2, "\t"]))
def test_a_merge_adds_what_is_wanted_and_keeps_the_rest(config, as_default, version, indent):
    want = {"nvidia": RUNTIME, "cdi": True, **({"default_runtime": "nvidia"} if as_default else {})}
    text = json.dumps(config, indent=indent)
    after = daemon_json.parse(daemon_json.dumps(merge(daemon_json.parse(text), want, version), text))
    assert unmet(daemon_json.view(after, version), want) == []
    assert merge(after, want, version) == after
    assert list(after)[: len(config)] == list(config)
    for key in set(config) - {"runtimes", "features"} - ({"default-runtime"} if as_default else set()):
        assert after[key] == config[key]
    assert config.get("features", {}).items() <= after.get("features", {}).items()
    for name, entry in (config.get("runtimes") or {}).items():
        assert after["runtimes"][name] == (dict(entry, path=RUNTIME) if name == "nvidia" else entry)


@pytest.mark.parametrize(("version", "written"), [("24.0.9", False), ("25.0.0", True), ("28.2.0", False)])
def test_cdi_is_switched_on_only_where_that_does_something(version, written):
    assert ("features" in merge({}, {"cdi": True}, version)) is written


@pytest.mark.parametrize("raw", [b'\xef\xbb\xbf{\r\n\t"a": 1\r\n}\r\n', b'{\n\t"a": 1\n}'])
def test_a_bom_and_crlf_give_the_same_file(raw):
    text = config_text.cleaned(raw)
    assert daemon_json.dumps(daemon_json.parse(text), text) == '{\n\t"a": 1\n}\n'


@pytest.mark.parametrize("text", ["", " \n", "{}"])
def test_an_empty_file_is_an_empty_configuration(text):
    assert daemon_json.parse(text) == {}


@pytest.mark.parametrize(
    "raw",
    [
        b'{"a": 1,\n}',
        b'{"a": 1}\n"b": 2}',
        b'{"a": 1,\n"a": 2}',
        b'{\n// note\n"a": 1}',
        b'{\n"a": NaN}',
        b'{\n"runtimes": []}',
        b'{"runtimes": {\n"nvidia": "path"}}',
        b'{\n"a": "\xe9"}',
    ],
)
def test_a_fault_is_named_by_its_line(raw):
    with pytest.raises(config_text.Malformed) as caught:
        daemon_json.parse(config_text.cleaned(raw))
    assert caught.value.line in ((1, 2) if raw.endswith(b",\n}") else (2,))


@pytest.mark.parametrize(
    "text",
    [
        '{"log-opts": {"splunk-token": "hunter2"}}',
        '{"proxies": {"http-proxy": "http://me:hunter2@proxy:3128"}}',
        "auth = {username = 'me', password = 'hunter2'}",
        'identitytoken = """\nhunter2\n"""',
        'Authorization = ["Basic hunter2"]',
    ],
)
def test_a_diff_hides_secrets(text):
    assert "hunter2" not in config_text.masked(text)


@pytest.mark.parametrize("name", ["site-settings", "after-nvidia-ctk"])
def test_samples_that_need_no_change(samples, node, name):
    text = (samples / "docker_daemon_json" / f"{name}.json").read_text()
    live = {"Runtimes": json.loads(text)["runtimes"], "DefaultRuntime": "nvidia"}
    draft = node.toolkit().docker(text, info=live).plan(nvidia_container_toolkit_default_runtime=True)
    assert draft.plan["changes"] == []
