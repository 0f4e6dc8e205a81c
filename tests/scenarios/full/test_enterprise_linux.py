"""Enterprise Linux through the real dnf and rpm, with Python 3.6 on the nodes and ansible-core 2.16."""

import pytest
from lab import controllers, enterprise, nvidia_packages, rpms
from lab.enterprise import RpmKernel
from lab.steps import finding_of, run_steps

RELEASE, DRIVER = "4.19.12-1.el7.elrepo.x86_64", "440.64.00"
PACKAGED, NEWER = "580.178.04", "580.196.07"
DRIVER_FILES = "/lib/modules /var/lib/nvidia /var/lib/dkms /usr/bin/nvidia-smi /usr/lib/x86_64-linux-gnu/libcuda.so.*"


@pytest.fixture(scope="module")
def nodes(lab):
    matching, other = RpmKernel(RELEASE, "4.8.5", "kernel-ml"), RpmKernel(RELEASE, "8.3.1", "kernel-ml")
    enterprise.publish(lab)
    nvidia_packages.publish_rpms(lab, PACKAGED, NEWER)
    lab.driver(DRIVER)
    lab.cuda("9.2.148")
    lab.cuda("10.2.89")
    old = {"nvidia_driver_version": DRIVER, "cuda_version": "10.2", "cuda_extra_versions": ["9.2"]}
    switch = {
        "kernel_headers_release": RELEASE,
        "kernel_headers_kernel_packages": [
            enterprise.address_of(lab, rpm) for rpm in (matching.rpm(), matching.devel())
        ],
        "gpufleet_allow_reboot": True,
    }
    elrepo = enterprise.site_repository(lab, "elrepo-kernel", [other.devel()])
    packaged = {"nvidia_driver_method": "package", "nvidia_driver_version": PACKAGED}
    wanted = {
        "matching": enterprise.centos7(vars=old | switch),
        "devtoolset": enterprise.centos7(other, elrepo, vars=old),
        "rocky": enterprise.rocky9(lab, gpus=["H100"], vars=packaged),
    }
    return enterprise.fleet(lab, wanted)


@pytest.fixture(scope="module")
def first(lab, nodes):
    run = lab.playbook("site.yml", {"gpufleet_components": ["driver"]}, program=controllers.oldest())
    assert run.rc == 0, run
    return run


@pytest.fixture(scope="module")
def drivers(nodes, first):
    return {name: node.snapshot(DRIVER_FILES) for name, node in nodes.items()}


@pytest.fixture(scope="module")
def second(lab, nodes, drivers):
    lab.vars["gpufleet_components"] = ["driver", "cuda"]
    nodes["rocky"].vars["gpufleet_components"] = ["driver"]
    run = lab.playbook("site.yml", program=controllers.oldest())
    assert run.rc == 0, run
    return run


@pytest.mark.parametrize(("name", "compiler"), [("matching", "4.8.5"), ("devtoolset", "8.3.1")])
def test_the_driver_is_built_with_the_kernels_compiler(nodes, first, name, compiler):
    module = nodes[name].state["modules"]["nvidia"]
    assert (module["version"], module["compiler"]) == (DRIVER, compiler)
    assert nodes[name].succeeds(f"rpm -q dkms kernel-ml-devel-{RELEASE}")
    assert nodes[name].succeeds("rpm -q devtoolset-8-gcc") == (name == "devtoolset")
    assert [proof["status"] for proof in first.node(name)["proofs"]] == ["passed"]


def test_the_sites_kernel_is_booted_and_is_the_default(nodes, first):
    node = nodes["matching"]
    assert (node.state["kernel"], node.state["boots"]) == (RELEASE, 2)
    assert node.output("grubby --default-kernel") == f"/boot/vmlinuz-{RELEASE}"


def test_centos_comes_from_the_vault_and_its_own_files_stay(lab, nodes, first):
    assert "/vault.centos.org/7.9.2009/os/x86_64/gcc-4.8.5-1.x86_64.rpm" in lab.server.requests
    assert nodes["matching"].read("/etc/yum.repos.d/CentOS-Base.repo") == enterprise.CLOSED_MIRRORS
    assert "mirrorlist" in nodes["matching"].run("yum makecache", check=False).stderr


def test_headers_that_have_left_the_repositories_come_from_the_vault(own_lab):
    lab = own_lab
    enterprise.publish(lab)
    node = enterprise.fleet(lab, {"behind": enterprise.rocky9_behind(lab)})["behind"]
    wanted = {"gpufleet_components": ["driver"]}
    vault = lab.server.path(enterprise.VAULT_9)
    vault.rename(lab.folder / "vault")
    run = lab.playbook("site.yml", wanted, program=controllers.oldest())
    assert enterprise.VAULT_9 in " ".join(run.findings("behind", "error")["kernel-headers-missing"]["evidence"]), run
    (lab.folder / "vault").rename(vault)
    run = lab.playbook("site.yml", wanted, program=controllers.oldest())
    assert run.rc == 0, run
    release = enterprise.STOCK_9.release
    assert node.output("rpm -q kernel kernel-devel-matched").split() == [
        f"kernel-{release}",
        f"kernel-devel-matched-{release}",
    ]


def test_the_rpms_are_held_at_one_version(nodes, first):
    node = nodes["rocky"]
    node.run("dnf --assumeyes upgrade --exclude='kernel*'")
    assert set(node.output("rpm -qa --qf '%{VERSION} ' '*nvidia*'").split()) == {PACKAGED}
    assert node.read("/etc/dnf/plugins/versionlock.list").count(PACKAGED) == 6
    assert node.state["modules"]["nvidia"]["version"] == PACKAGED
    assert node.host.service("nvidia-persistenced").is_enabled


def test_dkms_brings_no_new_kernel_along(nodes, first):
    assert nodes["rocky"].output("rpm -q kernel") == f"kernel-{enterprise.STOCK_9.release}"


@pytest.mark.parametrize("name", ["matching", "devtoolset"])
def test_two_toolkits_go_on_top_and_the_driver_is_untouched(nodes, drivers, second, name):
    node = nodes[name]
    assert "release 9.2," in node.output("/usr/local/cuda-9.2/bin/nvcc --version")
    assert "release 10.2," in node.output("/usr/local/cuda/bin/nvcc --version")
    assert node.snapshot(DRIVER_FILES) ^ drivers[name] == set()
    assert second.node(name)["plan"]["driver"]["action"] == "keep"


def test_a_second_run_changes_nothing(second):
    assert second.recap["rocky"]["changed"] == 0, second


def test_a_held_lock_is_named_and_nothing_is_installed(lab, nodes, second):
    """dnf holds its own lock for as long as a package's script runs."""
    node = nodes["rocky"]
    node.write("/root/slow.rpm", rpms.rpm("slow", "1-1", scripts={"post": "touch /run/locked; sleep 900"}))
    node.run("systemd-run --unit=updater dnf --assumeyes install /root/slow.rpm")
    node.wait_for("test -e /run/locked")
    steps = {"locked": {"gpufleet.stack.packages": {"names": ["libxml2"], "component": "cuda"}}}
    done = run_steps(lab, steps, {"gpufleet_package_lock_timeout": 1}, limit="rocky", program=controllers.oldest())
    node.run("systemctl stop updater")
    assert finding_of(done["rocky"]["locked"]) == "package-lock-held" and "(dnf)" in done["rocky"]["locked"]["msg"]
    assert not node.succeeds("rpm -q libxml2")


def test_uninstall_and_a_bundle_of_rpms(lab, nodes, second):
    def played(name, **variables):
        run = lab.playbook(name, variables, limit="localhost,rocky", program=controllers.oldest())
        assert run.rc == 0, run
        return run

    node = nodes["rocky"]
    played("playbooks/uninstall.yml", gpufleet_allow_uninstall=True)
    assert node.output("rpm -qa '*nvidia*' dkms; find /etc /var/lib /var/cache -name '*gpufleet*'") == ""

    options = enterprise.rocky9(lab, gpus=[], groups=["builders"])
    builder = enterprise.fleet(lab, {"builder": options})["builder"]
    bundle = {"gpufleet_bundle": str(lab.folder / "bundle")}
    order = {"bundle_nodes": ["rocky"], "bundle_builders": {"rocky-9-x86_64": "builder"}, "bundle_controller": False}
    played("playbooks/bundle.yml", **bundle, **order)
    builder.remove()
    lab.server.stop()
    assert [proof["status"] for proof in played("site.yml", **bundle).node("rocky")["proofs"]] == ["passed"]
