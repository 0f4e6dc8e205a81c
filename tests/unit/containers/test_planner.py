import json
from dataclasses import replace

import pytest
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components.containers import plan as containers
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.catalog import Catalog
from unit.containers.engines import CRI, RUNTIME, TOOLKIT, EngineNode, container, runtime
from unit.planning import errors

GOOD = "version = 2\n" + runtime("runc") + runtime("nvidia")
LIVE = {"runc": True, "nvidia": True}
CLUSTER = {"gpufleet_components": ["kubernetes"]}
CONSENT = {"container_engine_allow_restart": True}
PLATFORMS = Catalog()["platforms"]


@pytest.fixture(autouse=True)
def without_the_cluster_s_own_step(monkeypatch):
    monkeypatch.setitem(ALL.by_name, "kubernetes", replace(ALL.by_name["kubernetes"], plan=lambda _draft: None))


def accepted(node, **variables):
    draft = node.plan(**variables)
    assert errors(draft) == {}
    return draft.plan["containers"]


def refused(node, kind, **variables):
    (item,) = [item for item in node.plan(**variables).findings if item["severity"] == "error"]
    assert item["id"] == kind, item
    return " ".join([item["message"], *item["evidence"], item["fix"]])


def wants(plan):
    return {step["engine"]: step["want"] for step in plan["configure"]}


@pytest.mark.parametrize("name", PLATFORMS)
def test_every_platform_has_an_engine_for_each_use(tmp_path, name):
    platform = PLATFORMS[name]
    node = EngineNode(tmp_path, os_release=(platform["ids"][0], platform["version"], "codename"))
    plain = accepted(node)
    assert plain["engines"] == ["podman" if name in ("rhel8", "rhel9", "rhel10") else "docker"]
    assert plain["install"]["packages"]
    assert plain["toolkit"]["repository"]["url"].endswith(
        "deb/amd64" if platform["family"] == "debian" else "rpm/x86_64"
    )
    cluster = accepted(node, **CLUSTER)
    assert cluster["engines"] == ["containerd"]
    assert (cluster["install"]["repository"] is None) is (platform["family"] == "debian")
    assert "{" not in json.dumps(
        list(
            accepted(node, container_engine_name="docker", container_engine_source="docker")["install"][
                "repository"
            ].values()
        )
    )


def test_a_platform_whose_podman_is_too_old_is_refused_before_installing_it(tmp_path):
    node = EngineNode(tmp_path, os_release=("ubuntu", "22.04", "jammy"))
    assert "no usable package of podman" in refused(node, "engine-unusable", container_engine_name="podman")


def test_docker_s_own_packages_are_not_mixed_with_the_distribution_s(node):
    node.containerd(GOOD, LIVE).packages["containerd.io"] = "1.7.27-1"
    install = accepted(node, container_engine_name="docker")["install"]
    assert install["packages"] == ["docker-ce", "docker-ce-cli"]
    assert install["repository"]["suite"] == "bookworm"


def test_a_converged_node_has_nothing_to_do(node):
    node.toolkit("1.18.2").docker().podman().containerd(GOOD, LIVE).spec()
    draft = node.plan()
    plan = draft.plan["containers"]
    assert draft.plan["changes"] == plan["start"] == plan["configure"] == plan["toolkit"]["packages"] == []
    assert not plan["cdi"]["renew"]
    assert plan["proof"]["engines"] == ["docker", "podman", "containerd"]
    assert plan["cli"] == {"name": "docker", "gpu_arguments": ["--gpus", "all"]}


def test_an_engine_that_is_there_is_kept(node):
    plan = accepted(node.podman())
    assert (plan["engines"], plan["install"]["packages"]) == (["podman"], [])


def test_the_containerd_behind_docker_is_left_alone_until_something_else_uses_it(node):
    node.docker(None, live=()).containerd('disabled_plugins = ["cri"]', False, tasks=["moby/1"])
    assert list(wants(accepted(node))) == ["docker"]
    assert list(wants(accepted(node.containerd("", False, tasks=["default/2"])))) == ["docker", "containerd"]


def test_a_stopped_second_engine_is_configured_but_not_started(node):
    plan = accepted(node.podman().docker(None, active=False))
    assert (plan["engine"], plan["start"], plan["proof"]["engines"]) == ("podman", [], ["podman"])
    assert list(wants(plan)) == ["docker"]


def test_docker_restarts_when_the_hook_arrives_although_its_file_is_right(node):
    assert [step["restart"] for step in accepted(node.docker())["configure"]] == [True]


def test_a_runtime_that_works_from_another_place_is_kept(node):
    other = "/usr/local/nvidia/toolkit/nvidia-container-runtime"
    node.toolkit().containerd(GOOD.replace(RUNTIME, other))
    assert wants(accepted(node))["containerd"]["nvidia"] == RUNTIME
    node.write(other)
    assert accepted(node)["configure"] == []


class TestKubernetes:
    def test_a_new_member_gets_the_systemd_cgroup_driver(self, node):
        want = wants(accepted(node, **CLUSTER))["containerd"]
        assert want == {"nvidia": RUNTIME, "cri": True, "systemd_cgroup": {"runc": True, "nvidia": True}}

    def test_a_running_member_keeps_its_own(self, node):
        node.containerd("version = 2\n", {"runc": False}).member("cgroupfs")
        assert wants(accepted(node, **CLUSTER))["containerd"]["systemd_cgroup"] == {}

    def test_a_control_plane_gets_no_toolkit(self, tmp_path):
        plan = accepted(EngineNode(tmp_path, gpus=[], driver=None), groups=("kubernetes_control_plane",), **CLUSTER)
        assert (plan["toolkit"], plan["cdi"], plan["proof"]["engines"]) == (None, None, [])
        assert wants(plan) == {"containerd": {"cri": True, "systemd_cgroup": {"runc": True}}}

    def test_a_later_step_s_settings_count_only_if_they_are_missing(self, node):
        config = GOOD + f"[plugins.{CRI[2]}]\nsandbox_image = 'pause:1'\n"
        draft = node.toolkit().containerd(config, LIVE).plan(**CLUSTER)
        containers.require_containerd(draft, sandbox_image="pause:1")
        assert draft.plan["changes"] == []
        containers.require_containerd(draft, sandbox_image="pause:2")
        assert wants(draft.plan["containers"])["containerd"]["sandbox_image"] == "pause:2"

    def test_jupyter_gets_an_engine_beside_containerd(self, node):
        assert accepted(node, **CLUSTER)["cli"] is None
        assert accepted(node, gpufleet_components=["kubernetes", "jupyter"])["cli"]["name"] == "podman"

    def test_k3s_restarts_only_with_consent_and_gets_no_second_containerd(self, node):
        node.unit("k3s").write("/var/lib/rancher/k3s/agent/etc/containerd/config.toml", "version = 2\n")
        refused(node, "engine-restart-needed", **CLUSTER)
        plan = accepted(node, **CLUSTER, **CONSENT)
        assert (plan["engines"], list(wants(plan))) == (["k3s"], ["k3s"])


class TestConsent:
    @pytest.mark.parametrize(
        ("options", "words"),
        [
            ({"info": {"Swarm": {"LocalNodeState": "active"}}}, "swarm"),
            ({"config": '{"live-restore": false}'}, "switched live-restore off"),
            ({"KillMode": "control-group"}, "KillMode"),
            ({"RequiredBy": "shop.service multi-user.target"}, "would restart shop"),
            ({"containers": [container("shell", stdin=True)]}, "shell reads from"),
        ],
    )
    def test_what_would_not_survive_a_restart_of_docker(self, node, options, words):
        node.toolkit().unit("shop").docker(**{"config": "{}", "live": (), "containers": [container()], **options})
        said = refused(node, "engine-restart-needed")
        assert words in said and "container_engine_allow_restart" in said
        assert list(wants(accepted(node, **CONSENT))) == ["docker"]

    def test_plain_containers_and_stopped_dependants_need_none(self, node):
        node.unit("shop", active=False).docker("{}", live=(), containers=[container()], RequiredBy="shop.service")
        assert list(wants(accepted(node))) == ["docker"]

    def test_containerd_takes_a_bound_docker_with_it(self, node):
        node.toolkit().docker(containers=[container()], info={"Swarm": {"LocalNodeState": "active"}})
        accepted(node.containerd("", {"runc": False}), container_engine_name="containerd")
        node.containerd("", {"runc": False}, BoundBy="docker.service")
        assert "swarm" in refused(node, "engine-restart-needed", container_engine_name="containerd")

    def test_a_package_s_reload_would_take_gpus_from_containers(self, node):
        node.toolkit("1.19.1").docker(containers=[container("trainer", DeviceRequests=[{"Driver": ""}])])
        accepted(node)
        assert "trainer" in refused(node, "engine-restart-needed", nvidia_container_toolkit_version="1.20.0")


class TestRefusals:
    def test_podman_before_4_1_and_the_way_out(self, node):
        assert "container_engine_ignore" in refused(node.podman("4.0.3"), "cdi-too-new")
        assert accepted(node, container_engine_ignore=["podman"])["engines"] == ["docker"]
        assert accepted(node.podman("4.1.0"))["engines"] == ["podman"]

    def test_a_file_that_does_not_parse(self, node):
        assert "line 2" in refused(node.docker("{\n,}"), "engine-config-invalid")

    def test_a_flag_that_the_new_key_would_clash_with(self, node):
        node.docker("{}", live=(), command="--add-runtime kata=/usr/bin/kata")
        assert "as a flag" in refused(node, "engine-config-invalid")

    def test_the_snap(self, node):
        assert "snap" in refused(node.docker(live=(), name="snap.docker.dockerd"), "engine-unusable")

    def test_an_import_newer_than_the_root(self, node):
        node.containerd('version = 2\nimports = ["/etc/a.toml"]\n').write("/etc/a.toml", "version = 4")
        refused(node, "containerd-config-unsafe")

    @pytest.mark.parametrize(
        ("variables", "kind"),
        [
            ({"nvidia_container_toolkit_version": "latest"}, "version-unknown"),
            ({"nvidia_container_toolkit_version": "1.12.0"}, "setting-invalid"),
            ({"nvidia_container_toolkit_proof_image": "--privileged x"}, "setting-invalid"),
            ({"container_engine_ignore": ["docker"]}, "setting-invalid"),
        ],
    )
    def test_bad_settings(self, node, variables, kind):
        refused(node, kind, **variables)


class TestToolkit:
    @pytest.mark.parametrize(
        ("have", "asked", "gets"),
        [
            (None, "auto", "1.20.0"),
            ("1.13.5", "auto", "1.20.0"),
            ("1.17.8", 1.20, "1.20.0"),
            (None, "1.20.2", "1.20.2"),
        ],
    )
    def test_all_four_packages_get_one_version(self, node, have, asked, gets):
        if have:
            node.toolkit(have)
        packages = accepted(node, nvidia_container_toolkit_version=asked)["toolkit"]["packages"]
        assert packages == [f"{name}={gets}" for name in TOOLKIT]

    def test_leaving_nvidia_docker2(self, node):
        node.toolkit("1.17.8").docker().packages["nvidia-docker2"] = "2.13.0-1"
        old = "deb https://nvidia.github.io/nvidia-docker/debian10/$(ARCH) /\n"
        node.write("/etc/apt/sources.list.d/nvidia-docker.list", old)
        node.write("/etc/apt/sources.list.d/site.list", "# " + old + "deb https://example.org/ /\n")
        toolkit = accepted(node)["toolkit"]
        assert (toolkit["version"], toolkit["leaves_nvidia_docker2"]) == ("1.20.0", True)
        assert toolkit["obsolete_files"] == [{"path": "/etc/apt/sources.list.d/nvidia-docker.list"}]

    def test_a_removal_that_was_cut_short_is_finished(self, node):
        node.toolkit().docker(None).write("/var/lib/gpufleet/daemon.json.set-aside", "{}")
        assert accepted(node)["toolkit"]["leaves_nvidia_docker2"]

    def test_the_spec_is_renewed_with_the_driver(self, node):
        node.toolkit("1.18.2").podman().spec()
        components = {"gpufleet_components": ["driver", "containers"]}
        assert not accepted(node, **components)["cdi"]["renew"]
        assert accepted(node, nvidia_driver_version="580.178.04", nvidia_driver_allow_downgrade=True, **components)[
            "cdi"
        ]["renew"]

    def test_a_readable_spec_is_not_enough_if_the_next_boot_writes_one_that_is_not(self, node):
        node.toolkit().podman("4.9.3").spec()
        assert accepted(node)["cdi"]["renew"]
        flag = "NVIDIA_CTK_CDI_GENERATE_FEATURE_FLAGS=no-additional-gids-for-device-nodes\n"
        node.write("/etc/nvidia-container-toolkit/nvidia-cdi-refresh.env", flag)
        assert not accepted(node)["cdi"]["renew"]


@pytest.mark.parametrize("purpose", ["doctor", "verify", "upgrade"])
def test_other_playbooks_install_nothing_and_prove_what_is_there(node, purpose):
    assert node.plan(purpose).plan["containers"]["engines"] == []
    plan = node.toolkit().podman().spec().docker(active=False).plan(purpose).plan
    assert plan["changes"] == plan["packages"] == []
    assert plan["containers"]["proof"]["engines"] == ["podman"]
