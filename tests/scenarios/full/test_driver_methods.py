"""Signing, Fabric Manager and the package method on Debian. In the second run two nodes trade their methods."""

import pytest
from lab import nvidia_packages, packages
from lab.host import run as command

VERSION, NEWER = "580.178.04", "580.196.07"
DRIVER_FILES = "/lib/modules /var/lib/nvidia /var/lib/dkms/nvidia /usr/bin/nvidia-smi"
INSTALLED = "dpkg-query -W -f '${db:Status-Abbrev}${Version}\\n' '*nvidia*' | grep -v '^un' || true"
SERVICES = ("nvidia-fabricmanager", "nvidia-persistenced")


@pytest.fixture(scope="module")
def nodes(lab):
    key, certificate = lab.folder / "site.key", lab.folder / "site.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=site"]
    command("openssl", *request, "-keyout", key, "-out", certificate)
    nvidia_packages.publish_debs(lab, VERSION, NEWER)
    lab.publish("fabric_manager", VERSION, nvidia_packages.fabric_manager_archive(VERSION))
    lab.vars.update(gpufleet_components=["driver"], nvidia_driver_version=VERSION)
    sites = {"nvidia_driver_signing_key": str(key), "nvidia_driver_signing_certificate": str(certificate)}
    generated = {"nvidia_driver_signing_key": "generate", "nvidia_driver_allow_downgrade": True}
    board = {"gpus": ["H100", "H100"], "nvswitches": 4}
    started = lab.fleet(
        {
            "generated": {"driver": NEWER, "vars": generated},
            "site-key": {"secure_boot": True, "files": {"/root/site.pem": certificate}, "vars": sites},
            "from-runfile": board,
            "from-packages": board | {"vars": {"nvidia_driver_method": "package"}},
        }
    )
    for name in ("generated", "site-key"):
        # An empty package, or the role would install the real mokutil over the stand-in, and it needs real firmware.
        started[name].install(packages.deb("mokutil", "99"))
    started["generated"].set(secure_boot=True)
    started["generated"].before = started["generated"].snapshot(DRIVER_FILES)
    started["site-key"].run("openssl x509 -in site.pem -outform DER -out site.der && labgpu enrol site.der")
    return started


@pytest.fixture(scope="module")
def first(lab, nodes):
    return lab.playbook("site.yml", args=["-vvv", "--diff"])


def assert_fabric_is_up(node, run):
    assert [proof["status"] for proof in run.node(node.name)["proofs"]] == ["passed"] * 2, run.findings(node.name)
    assert node.output("nv-fabricmanager --version").endswith(VERSION)
    assert node.output("nvidia-smi --query-gpu=persistence_mode --format=csv,noheader").split() == ["Enabled"] * 2
    for name in SERVICES:
        assert node.succeeds(
            f"systemctl is-active {name} && test -e /etc/systemd/system/multi-user.target.wants/{name}.service"
        )


def assert_only_packages(node):
    assert node.output(INSTALLED).splitlines() == [f"hi {VERSION}-1"] * 7
    assert node.output("find /opt /etc/systemd/system /usr/bin /var/lib -maxdepth 2 -lname '/opt/gpufleet/*'") == ""
    for path in (
        "/var/lib/nvidia/log",
        "/usr/bin/nvidia-uninstall",
        "/opt/gpufleet/fabric*",
        "/etc/systemd/system/nvidia-*.service",
    ):
        assert not node.succeeds(f"ls -d {path}")


def assert_only_the_runfile(node):
    assert node.output(INSTALLED) == ""
    assert node.output("readlink /usr/bin/nv-fabricmanager").startswith(f"/opt/gpufleet/fabricmanager-{VERSION}/")
    assert VERSION in node.read("/var/lib/nvidia/log")
    assert node.output("find /etc/systemd/system -name gpufleet.conf -o -lname '/opt/*'") == ""
    assert not node.succeeds("test -e /etc/apt/preferences.d/gpufleet-nvidia-driver")


class TestFirstRun:
    def test_a_key_that_is_not_enrolled_stops_the_node_before_its_driver_is_touched(self, nodes, first):
        node, errors = nodes["generated"], first.findings("generated", "error")
        assert list(errors) == ["secure-boot-untrusted"], errors
        assert "mokutil --import /var/lib/gpufleet/signing/mok.der" in errors["secure-boot-untrusted"]["fix"]
        assert node.snapshot(DRIVER_FILES) ^ node.before == set()
        assert not node.succeeds("grep -r gpufleet /etc/dkms")

    def test_the_sites_enrolled_key_signs_this_build_and_later_ones(self, nodes, first):
        node = nodes["site-key"]
        assert first.node("site-key")["status"] == "healthy", first.findings("site-key")
        assert node.output("modinfo -F signer nvidia") == "site"
        node.run(f"dkms unbuild nvidia/{VERSION} -k $(uname -r) && dkms install nvidia/{VERSION}")
        assert node.output("modinfo -F signer nvidia") == "site"

    def test_the_sites_key_is_in_no_log_or_report(self, lab, nodes, first):
        node, line = nodes["site-key"], (lab.folder / "site.key").read_text().splitlines()[5]
        reports = "".join(path.read_text() for path in lab.report_dir.rglob("*") if path.is_file())
        assert "private_key" in first.output
        assert line not in first.output + reports + node.output("journalctl --all; cat /var/log/nvidia-installer.log")
        assert node.output(f"grep -rlF -- '{line}' /etc /root /tmp /var | xargs stat -c '%a %n'").splitlines() == [
            "600 /var/lib/gpufleet/signing/mok.key"
        ]

    def test_fabric_manager_comes_from_its_archive(self, nodes, first):
        assert_fabric_is_up(nodes["from-runfile"], first)
        assert_only_the_runfile(nodes["from-runfile"])

    def test_the_whole_set_of_packages_is_held_at_one_version(self, nodes, first):
        assert_fabric_is_up(nodes["from-packages"], first)
        assert_only_packages(nodes["from-packages"])


@pytest.fixture(scope="module")
def second(lab, nodes, first):
    nodes["generated"].run("mokutil --import /var/lib/gpufleet/signing/mok.der && labgpu enrol")
    nodes["from-runfile"].vars["nvidia_driver_method"] = "package"
    nodes["from-packages"].vars["nvidia_driver_method"] = "runfile"
    return lab.playbook("site.yml")


class TestSecondRun:
    def test_once_the_key_is_enrolled_the_driver_loads(self, nodes, second):
        assert second.node("generated")["status"] == "healthy", second.findings("generated")
        assert nodes["generated"].state["modules"]["nvidia"]["version"] == VERSION
        assert nodes["generated"].output("modinfo -F signer nvidia") == "gpufleet module signing"

    def test_a_signed_node_is_left_alone(self, second):
        assert second.recap["site-key"]["changed"] == 0, second

    def test_packages_replace_the_runfile_with_no_mixture(self, nodes, second):
        assert_fabric_is_up(nodes["from-runfile"], second)
        assert_only_packages(nodes["from-runfile"])

    def test_the_runfile_replaces_the_packages_with_no_mixture(self, nodes, second):
        assert_fabric_is_up(nodes["from-packages"], second)
        assert_only_the_runfile(nodes["from-packages"])
