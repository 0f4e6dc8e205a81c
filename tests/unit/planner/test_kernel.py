"""Headers, compiler, EPEL and signing for the driver's build."""

import re

import pytest
from unit.fake_node import FakeNode, node_of
from unit.planning import accepted, refused

ELREPO = {"os_release": ("centos", "7", ""), "kernel": "4.19.12-1.el7.elrepo.x86_64", "gcc": "4.8.5"}


def test_the_default_compiler_is_used_when_it_built_the_kernel():
    kernel = accepted(node_of())["kernel"]
    assert (kernel["compiler_is_default"], kernel["compiler_packages"], kernel["dkms_overrides"]) == (True, [], [])


@pytest.mark.parametrize(
    ("options", "package", "path"),
    [
        (
            {"os_release": ("ubuntu", "22.04", "jammy"), "gcc": "11.4.0", "kernel_gcc": "12.3.0"},
            "gcc-12",
            "/usr/bin/gcc-12",
        ),
        ({**ELREPO, "kernel_gcc": "9.3.1"}, "devtoolset-9-gcc", "/opt/rh/devtoolset-9/root/usr/bin/gcc"),
    ],
)
def test_another_compiler_is_installed_and_kept_for_dkms(options, package, path):
    kernel = accepted(node_of(**options))["kernel"]
    assert (kernel["compiler_packages"], kernel["compiler"]) == ([package], path)
    assert f"""MAKE[0]="'make' -j$(nproc) CC={path} """ in kernel["dkms_overrides"][0]["content"]


def test_a_compiler_that_cannot_be_had_is_named_with_the_one_there_is():
    message = refused(node_of(kernel_gcc="8.3.0"), "compiler-mismatch")
    assert "gcc 8.3.0" in message and "gcc 12.2.0" in message


def test_headers_come_for_this_kernel_and_for_future_ones():
    kernel = accepted(node_of(headers=False, packages={"linux-image-amd64": "6.1"}))["kernel"]
    assert kernel["header_packages"] == ["linux-headers-6.1.0-26-amd64"]
    assert kernel["future_header_packages"] == ["linux-headers-amd64"]


@pytest.mark.parametrize(
    ("owner", "devel"), [("kernel-ml", "kernel-ml"), ("kernel-lt-core", "kernel-lt"), ("kernel-core", "kernel")]
)
def test_the_devel_package_follows_the_kernels_own(owner, devel):
    node = node_of(**ELREPO, kernel_gcc="4.8.5", headers=False)
    node.kernel["package"] = owner
    assert accepted(node)["kernel"]["header_packages"] == [f"{devel}-devel-4.19.12-1.el7.elrepo.x86_64"]


@pytest.mark.parametrize(("version", "part"), [("7", "/archive/epel/7/x86_64/"), ("9.4", "/epel/9/Everything/x86_64/")])
def test_epel_is_added_only_where_dkms_has_to_come_from_it(version, part):
    release = ("rhel", version, "")
    assert accepted(node_of(os_release=release))["epel"][0]["url"].endswith(part)
    assert accepted(node_of(os_release=release, files={"/etc/yum.repos.d/epel.repo": "[epel]\n"}))["epel"] is None
    assert accepted(node_of())["epel"] is None


def test_secure_boot_stops_a_build_that_has_no_key():
    node = node_of(secure_boot=True)
    refused(node, "secure-boot-untrusted")
    assert accepted(node, nvidia_driver_signing_key="generate")["kernel"]["signing"]["enforced"]
    refused(node, "setting-invalid", nvidia_driver_signing_key="site.key")


def test_the_sites_kernel_needs_consent_and_an_idle_node(tmp_path):
    node = FakeNode(tmp_path, driver="535.183.01")
    wanted = {"kernel_headers_release": "6.1.0-30-amd64"}
    refused(node.node(), "reboot-required", **wanted)
    switch = accepted(node.node(), gpufleet_allow_reboot=True, **wanted)["kernel"]["switch"]
    assert switch["packages"] == ["linux-image-6.1.0-30-amd64", "linux-headers-6.1.0-30-amd64"]
    node.start_process(71, "train", "/dev/nvidia0")
    refused(node.node(), "gpu-in-use", gpufleet_allow_reboot=True, **wanted)


def test_a_new_kernel_comes_with_the_twins_of_the_running_ones_packages():
    old, new = "6.8.0-51-generic", "6.8.0-60-generic"
    names = [f"linux-{kind}-{old}" for kind in ("modules", "modules-extra", "tools")]
    node = node_of(os_release=("ubuntu", "24.04", "noble"), kernel=old, packages=dict.fromkeys(names, "1"))
    switch = accepted(node, kernel_headers_release=new, gpufleet_allow_reboot=True)["kernel"]["switch"]
    assert switch["optional_packages"] == [name.replace(old, new) for name in names]


def grace(**packages):
    installed = dict.fromkeys(("kernel-64k-core", "kernel-64k-modules-extra"), "5.14.0-427.13.1.el9_4") | packages
    options = {"os_release": ("rocky", "9.5", ""), "kernel_gcc": "11.4.1", "gcc": "11.4.1", "headers": False}
    node = node_of(kernel="5.14.0-427.13.1.el9_4.aarch64+64k", packages=installed, **options)
    node.kernel["package"], node.os["architecture"] = "kernel-64k-core", "aarch64"
    return node


def test_dkms_gets_matched_headers_for_every_installed_kind_of_kernel_from_that_kernels_own_vault():
    kernel = accepted(grace(**{"kernel-core": "5.14.0-503.14.1.el9_5"}), gpufleet_components=["driver"])["kernel"]
    assert kernel["tool_packages"][-2:] == [
        "kernel-devel-matched-5.14.0-503.14.1.el9_5.aarch64",
        "kernel-64k-devel-matched-5.14.0-427.13.1.el9_4.aarch64",
    ]
    points = [re.search(r"rocky/([\d.]+)/AppStream/aarch64/", url)[1] for url in kernel["vault"]["files"].values()]
    assert points == ["9.4", "9.5", "9.4"]


def test_a_64k_kernel_can_be_asked_for():
    wanted = {"kernel_headers_release": "5.14.0-503.el9.aarch64+64k", "gpufleet_allow_reboot": True}
    switch = accepted(grace(), gpufleet_components=["driver"], **wanted)["kernel"]["switch"]
    assert switch["packages"] + switch["optional_packages"] == [
        f"kernel-64k{part}-5.14.0-503.el9.aarch64" for part in ("", "-devel", "-modules-extra")
    ]
