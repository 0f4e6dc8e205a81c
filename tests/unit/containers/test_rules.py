"""Each kind of finding: a node in that state, and a near miss that must stay silent."""

import json

import pytest
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.containers import rules as containers
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.finding_catalog import completed
from unit.containers.engines import CRI, REGISTERED, RUNTIME, STARTED, EngineNode, container, runtime
from unit.planning import draft_of

GOOD = "version = 2\n" + runtime("runc") + runtime("nvidia")
LIVE = {"runc": True, "nvidia": True}
IMPORTING = 'version = 2\nimports = ["conf.d/*.toml"]\n'
DROP_IN = "/etc/containerd/conf.d/99-nvidia.toml"
GENERATED = "/var/lib/rancher/{}/agent/etc/containerd/config.toml"
WITH_GPUS = {"DeviceRequests": [{"Driver": "", "Count": -1, "Capabilities": [["gpu"]]}]}
FIRST_GPU = "GPU-00000000-0000-0000-0000-000000000000"


def found(node):
    return completed(containers.findings(draft_of(node.node(), ALL.read_settings({}))))


def only(node, kind, severity="error"):
    """The words of the node's one finding."""
    (item,) = found(node)
    assert (item["id"], item["severity"]) == (kind, severity), item
    assert item["fix"]
    return " ".join([item["message"], *item["evidence"]])


def reload_at(moment, message="Reloading."):
    return f"{moment}.000001 node1 systemd[1]: {message}\n"


def test_a_node_without_engines_and_a_node_with_all_are_silent(node):
    assert found(node) == []
    assert found(node.toolkit().docker().podman().containerd(GOOD, LIVE).spec().member()) == []


class TestRuntimeNotRegistered:
    def test_no_toolkit(self, node):
        assert "not installed" in only(node.docker(None, live=()), "runtime-not-registered")

    def test_in_the_file_only(self, node):
        assert "not been restarted" in only(node.toolkit().docker(live=()), "runtime-not-registered")

    def test_the_daemon_reads_another_file(self, node):
        node.toolkit().docker(live=(), command="--config-file=/srv/docker.json")
        only(node, "runtime-not-registered", "info")

    def test_the_snap(self, node):
        assert "snap" in only(node.toolkit().docker(live=(), name="snap.docker.dockerd"), "runtime-not-registered")

    def test_the_binary_is_gone(self, node):
        assert "missing" in only(node.docker(), "runtime-not-registered")

    def test_registered_by_a_flag_is_silent(self, node):
        assert found(node.toolkit().docker("{}", command=f"--add-runtime=nvidia={RUNTIME}")) == []

    def test_a_stopped_docker_is_not_woken(self, node):
        assert found(node.docker(None, active=False)) == []
        assert not [argv for argv in node.ran if argv[0] == "docker"]

    def test_a_docker_that_does_not_answer_is_unchecked(self, node):
        node.docker(None).command("/usr/bin/docker", json.dumps({"ServerErrors": ["permission denied"]}))
        assert found(node) == []
        assert node.facts()["gpu_node"]["unchecked"]["the running Docker"] == "permission denied"

    def test_a_node_without_gpus_is_silent(self, tmp_path):
        assert found(EngineNode(tmp_path, gpus=[], driver=None).docker(None, live=())) == []


class TestEngineConfigInvalid:
    def test_broken_json(self, node):
        node.toolkit().docker('{\n"debug": true },\n' + REGISTERED[1:], live=())
        assert "daemon.json, line 2" in only(node, "engine-config-invalid")

    def test_broken_import(self, node):
        node.containerd(IMPORTING).write(DROP_IN, "\n\n[plugins\n")
        assert f"{DROP_IN}, line 3" in only(node, "engine-config-invalid")

    def test_a_huge_file(self, node):
        assert "1 MiB" in only(node.containerd("#" * (2 << 20)), "engine-config-invalid")

    def test_a_flag_and_the_file_set_the_same(self, node):
        node.toolkit().docker(command=f"-H fd:// --add-runtime nvidia={RUNTIME}", active=False)
        assert "both set runtimes," in only(node, "engine-config-invalid")

    def test_other_flags_and_a_windows_editor_are_silent(self, node):
        node.toolkit().docker("\ufeff" + REGISTERED + "\r\n", command="-H fd:// --containerd=/run/c.sock")
        assert found(node.containerd("\ufeff" + GOOD.replace("\n", "\r\n"), LIVE)) == []

    def test_sample(self, node, samples):
        node.toolkit().docker((samples / "docker_daemon_json/stray-brace.json").read_text(), live=())
        assert "line 3" in only(node, "engine-config-invalid")


class TestContainerGpuLoss:
    @pytest.mark.parametrize("message", ["Reloading.", "Reloading requested from client PID 7 ('systemctl')..."])
    def test_a_reload_after_the_start(self, node, message):
        node.toolkit().docker(containers=[container("trainer", **WITH_GPUS), container("web")])
        node.journal = reload_at(STARTED + 60, message)
        words = only(node, "container-gpu-loss", "warning")
        assert "trainer" in words and "web" not in words

    @pytest.mark.parametrize(("version", "lost"), [("29.1.3", True), ("29.2.0", False)])
    def test_the_flag_goes_through_cdi_from_docker_29_2(self, node, version, lost):
        node.toolkit().spec().docker(version=version, containers=[container(**WITH_GPUS)])
        node.journal = reload_at(STARTED + 60)
        assert ("container-gpu-loss" in [item["id"] for item in found(node)]) is lost

    @pytest.mark.parametrize(("version", "lost"), [("1.17.8", True), ("1.19.1", False)])
    def test_the_runtime_used_the_hook_before_1_18(self, node, version, lost):
        node.toolkit(version).docker(containers=[container(env=["NVIDIA_VISIBLE_DEVICES=all"], Runtime="nvidia")])
        node.journal = reload_at(STARTED + 60)
        assert ("container-gpu-loss" in [item["id"] for item in found(node)]) is lost

    @pytest.mark.parametrize(
        ("host_config", "info", "journal"),
        [
            (WITH_GPUS, {}, reload_at(STARTED - 60)),
            (WITH_GPUS, {}, reload_at(STARTED + 60, "Reloading nginx.service - A web server...")),
            (WITH_GPUS, {"CgroupDriver": "cgroupfs"}, reload_at(STARTED + 60)),
            (dict(WITH_GPUS, Devices=[{"PathOnHost": "/dev/nvidia0"}]), {}, reload_at(STARTED + 60)),
            ({"DeviceRequests": [{"Driver": "cdi"}]}, {}, reload_at(STARTED + 60)),
        ],
    )
    def test_near_misses(self, node, host_config, info, journal):
        node.journal = journal
        assert found(node.toolkit().docker(containers=[container(**host_config)], info=info)) == []


class TestNoCgroups:
    PATH = "/etc/nvidia-container-runtime/config.toml"

    def test_with_docker(self, node):
        node.toolkit().docker().write(self.PATH, "[nvidia-container-cli]\nno-cgroups = true\n")
        only(node, "container-no-cgroups")

    def test_a_comment_is_silent(self, node):
        node.toolkit().docker().write(self.PATH, "[nvidia-container-cli]\n#no-cgroups = true\n")
        assert found(node) == []

    def test_with_podman_alone_it_is_silent(self, node):
        node.toolkit().podman().spec().write(self.PATH, "[nvidia-container-cli]\nno-cgroups = true\n")
        assert found(node) == []


class TestCdi:
    @pytest.mark.parametrize("path", ["/etc/cdi/nvidia.yaml", "/var/run/cdi/nvidia.yaml"])
    def test_stale_after_a_driver_change(self, node, path):
        assert "550.54.14" in only(node.toolkit().podman().spec(driver="550.54.14", path=path), "cdi-stale")

    def test_stale_by_a_missing_file(self, node):
        node.toolkit().podman().spec(extra="  - hostPath: /run/nvidia-persistenced/socket\n")
        assert "socket does not exist" in only(node, "cdi-stale")

    def test_stale_after_a_mig_change(self, node):
        assert "MIG-1 is gone" in only(node.toolkit().podman().spec(names=["MIG-1", "all"]), "cdi-stale")

    def test_a_json_spec_is_read_too(self, node):
        spec = {"cdiVersion": "0.5.0", "kind": "nvidia.com/gpu", "containerEdits": {"mounts": [{"hostPath": "/gone"}]}}
        node.toolkit().podman().write("/etc/cdi/gpus.json", json.dumps(spec, separators=(",", ":")))
        assert "/gone" in only(node, "cdi-stale")

    def test_a_fresh_spec_and_another_vendor_s_are_silent(self, node):
        node.toolkit().podman().spec(names=["0", FIRST_GPU, "all"])
        node.write("/etc/cdi/other.yaml", "cdiVersion: 0.8.0\nkind: management.nvidia.com/gpu\n- path: /gone\n")
        assert found(node) == []

    def test_a_dead_driver_is_the_cause_and_not_the_spec(self, node):
        node.toolkit().podman().spec().unload_driver()
        assert found(node) == []

    @pytest.mark.parametrize(("podman", "spec"), [("4.9.3", "0.7.0"), ("4.2.0", "0.5.0")])
    def test_too_new(self, node, podman, spec):
        assert f"podman is {podman}" in only(node.toolkit().podman(podman).spec(spec), "cdi-too-new")

    def test_podman_3(self, node):
        only(node.podman("3.4.4"), "cdi-too-new", "warning")

    def test_engines_that_read_it_or_do_not_look_are_silent(self, node):
        assert found(node.toolkit().podman("5.1.0").docker(version="25.0.3").spec("0.7.0")) == []

    def test_missing(self, node):
        only(node.toolkit().podman(), "cdi-missing", "warning")


class TestContainerdConfigIgnored:
    @pytest.mark.parametrize(
        ("config", "drop_in", "live", "words"),
        [
            (runtime("nvidia", 2), None, None, "version 1 reads cri"),
            ("version = 3\n" + runtime("nvidia", 2), None, None, "version 3 reads io.containerd.cri.v1.runtime"),
            ('disabled_plugins = ["cri"]\n', runtime("nvidia", 1), False, "disables CRI"),
            ("version = 2\n", runtime("nvidia"), None, "does not import"),
            (IMPORTING + runtime("nvidia"), f"[plugins.{CRI[2]}]\nenable_cdi = true\n", None, "later import replaces"),
            (GOOD, None, {"runc": True}, "not been restarted"),
            (GOOD, None, False, "does not serve CRI"),
        ],
    )
    def test_each_cause(self, node, config, drop_in, live, words):
        node.toolkit().containerd(config, live)
        if drop_in:
            node.write(DROP_IN, drop_in)
        assert words in only(node, "containerd-config-ignored")

    def test_cri_off_matters_only_to_a_cluster(self, node):
        assert found(node.containerd('disabled_plugins = ["cri"]\n', False)) == []
        only(node.member(), "containerd-config-ignored")

    def test_an_imported_runtime_is_silent(self, node):
        node.toolkit().containerd(IMPORTING, LIVE).write(DROP_IN, GOOD)
        assert found(node) == []

    def test_from_2_1_imports_add_up(self, node):
        node.toolkit().containerd(IMPORTING + runtime("runc") + runtime("nvidia"), LIVE, "2.1.0")
        node.write(DROP_IN, f"[plugins.{CRI[2]}]\nenable_selinux = true\n")
        assert found(node) == []

    def test_samples(self, node, samples):
        version_1 = (samples / "containerd_config/v1.toml").read_text()
        assert found(node.containerd(version_1)) == []
        only(node.containerd(version_1 + runtime("nvidia")), "containerd-config-ignored")
        node.member().containerd((samples / "containerd_config/v1-cri-disabled.toml").read_text())
        only(node, "containerd-config-ignored")


class TestContainerdConfigUnsafe:
    def test_a_newer_import(self, node):
        node.containerd(IMPORTING, version="2.3.1").write(DROP_IN, "version = 4\n")
        assert "version 4, above the 2" in only(node, "containerd-config-unsafe")

    def test_another_cgroup_driver_than_runc(self, node):
        node.toolkit().containerd("version = 2\n" + runtime("runc") + runtime("nvidia", systemd=False))
        only(node, "containerd-config-unsafe")

    def test_cgroupfs_throughout_is_silent(self, node):
        config = "version = 2\n" + runtime("runc", systemd=False) + runtime("nvidia", systemd=False)
        assert found(node.toolkit().containerd(config).member("cgroupfs")) == []

    def test_samples(self, node, samples):
        alone, importing = (
            (samples / f"containerd_config/v2-{n}.toml").read_text() for n in ("nvidia-only", "imports")
        )
        assert found(node.toolkit().member().containerd(alone)) == []
        only(node.containerd(alone.replace("SystemdCgroup = true", "")), "containerd-config-unsafe")
        only(node.containerd(importing + "\n" + runtime("nvidia", systemd=False)), "containerd-config-unsafe")


class TestEmbeddedContainerd:
    @pytest.mark.parametrize(("name", "unit"), [("k3s", "k3s-agent"), ("rke2", "rke2-server")])
    def test_the_system_s_file_is_right_in_vain(self, node, name, unit):
        node.toolkit().containerd(GOOD, LIVE).unit(unit).write(
            GENERATED.format(name), "version = 3\n" + runtime("runc", 3)
        )
        assert f"{name}'s own containerd" in only(node, "embedded-containerd")

    def test_k0s(self, node):
        node.toolkit().unit("k0sworker").write("/etc/k0s/containerd.toml", "version = 2\n")
        assert "containerd.d" in only(node, "embedded-containerd")

    def test_registered_but_not_the_default(self, node):
        node.toolkit().unit("k3s", command="server --data-dir /srv/k3s")
        node.write("/srv/k3s/agent/etc/containerd/config.toml", "version = 3\n" + runtime("'nvidia'", 3))
        assert "runtimeClassName" in only(node, "embedded-containerd", "info")

    def test_as_the_default_it_is_silent(self, node):
        default = f'version = 2\n[plugins.{CRI[2]}.containerd]\ndefault_runtime_name = "nvidia"\n'
        node.toolkit().unit("k3s").write(GENERATED.format("k3s"), default + runtime("nvidia"))
        assert found(node) == []

    def test_a_folder_that_an_uninstalled_k3s_left_is_silent(self, node):
        node.write(GENERATED.format("k3s"), "version = 2\n")
        assert found(node) == []

    def test_sample(self, node, samples):
        node.unit("k3s").write("/etc/rancher/k3s/config.yaml", "token: hunter2\ndata-dir: /data/k3s\n")
        node.write(
            "/data/k3s/agent/etc/containerd/config.toml", (samples / "containerd_config/k3s-v2.toml").read_text()
        )
        assert "/data/k3s/" in only(node, "embedded-containerd", "info")


def test_an_old_toolkit_lists_its_flaws(node):
    words = only(node.toolkit("1.17.8"), "container-toolkit-vulnerable", "warning")
    assert "CVE-2026-24260" in words and "CVE-2025-23266" not in words
    assert found(node.toolkit("1.19.1")) == []


def test_no_secret_reaches_the_facts(node):
    config = json.dumps({"log-opts": {"splunk-token": "hunter2"}, "runtimes": {"a": {"runtimeArgs": ["hunter2"]}}})
    job = container(env=["KEY=hunter2"], **WITH_GPUS)
    node.docker(config, containers=[job], info={"HttpProxy": "hunter2"}, command="--http-proxy=http://me:hunter2@proxy")
    node.containerd(f"version = 2\n[plugins.{CRI[2]}.registry.configs.a.auth]\npassword = 'hunter2'\n")
    node.unit("k3s", command="agent --token hunter2").write("/etc/rancher/k3s/config.yaml", "token: hunter2\n")
    facts = node.facts()["gpu_node"]
    assert set(facts["containers"]["engines"]) == {"docker", "containerd", "k3s"}
    assert "hunter2" not in json.dumps(facts)
