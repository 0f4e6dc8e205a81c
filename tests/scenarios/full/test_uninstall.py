"""Install, uninstall and install again, with a site that has edited files and added software in between."""

import pytest
from lab import packages
from lab.steps import run_steps

COMPONENTS = {"gpufleet_components": ["driver", "cuda"]}
CONSENT = {**COMPONENTS, "gpufleet_allow_uninstall": True}
# Everything but logs and the indexes that tools keep of what is installed.
LISTING = (
    "find /boot /etc /opt /usr /var/lib/dkms /var/lib/nvidia /var/lib/gpufleet /var/cache/gpufleet "
    "-name __pycache__ -prune -o ! -type d -printf '%p %m %l\\n' 2>/dev/null; "
    "find /etc -type f ! -name ld.so.cache -exec sha256sum {} +; ls /sys/module; dpkg-query -W; apt-mark showhold"
)
SETTINGS = "/etc/site/settings.json"


def listing(node):
    return set(node.run(LISTING).stdout.splitlines())


@pytest.fixture(scope="module")
def story(lab):
    """The nodes `clean`, `edited` and `busy` go through the same runs; each stage's outcome is kept."""
    nodes = lab.fleet(
        {"clean": {"headers": "available"}, "edited": {"files": {SETTINGS: '{"theirs": 1}\n'}}, "busy": {}}
    )
    edited = nodes["edited"]
    story = {"nodes": nodes}
    for node in nodes.values():
        node.write("/etc/apt/sources.list", "")
    story["bare"] = listing(nodes["clean"])
    installed = lab.playbook("site.yml", COMPONENTS)
    assert installed.rc == 0, installed

    edited.offer(packages.deb("ours", "1", Depends="shared"), packages.deb("shared", "1"))
    steps = {
        "packages": {"gpufleet.stack.packages": {"names": ["ours"], "component": "cuda", "hold": True}},
        "file": {
            "gpufleet.stack.managed_files": {
                "component": "cuda",
                "files": [{"path": SETTINGS, "content": '{"theirs": 1, "ours": 2}\n'}],
            }
        },
    }
    assert not any(step["failed"] for step in run_steps(lab, steps, limit="edited")["edited"].values())
    edited.install(packages.deb("theirs", "1", Depends="shared"))
    edited.write(SETTINGS, '{"theirs": 1, "ours": 2, "later": 3}\n')
    edited.run("echo 'options nouveau debug=1' >>/etc/modprobe.d/gpufleet-nouveau.conf")
    nodes["busy"].hold_gpu()

    story["installed"] = {name: node.snapshot() for name, node in nodes.items()}
    story["no_consent"] = lab.playbook("playbooks/uninstall.yml", COMPONENTS, limit="clean")
    story["dry"] = lab.playbook("playbooks/uninstall.yml", CONSENT, ["--check", "--diff"], limit="clean")
    story["after_dry"] = nodes["clean"].snapshot()
    story["run"] = lab.playbook("playbooks/uninstall.yml", CONSENT)
    story["left"] = listing(nodes["clean"])
    story["units"] = nodes["clean"].output("systemctl list-units --all --no-legend '*nvidia*' '*gpufleet*'")
    return story


def test_without_consent_and_in_check_mode_nothing_changes(story):
    assert list(story["no_consent"].findings("clean", "error")) == ["uninstall-not-allowed"], story["no_consent"]
    assert story["dry"].rc == 0 and "trees: /usr/local/cuda-" in story["dry"].output, story["dry"]
    assert story["after_dry"] == story["installed"]["clean"]


def test_a_busy_node_is_refused_untouched(story):
    assert list(story["run"].findings("busy", "error")) == ["gpu-in-use"], story["run"]
    assert story["nodes"]["busy"].snapshot() == story["installed"]["busy"]


def test_no_file_package_module_or_unit_of_ours_is_left(story):
    assert list(story["run"].findings("clean", "warning")) == ["driver-missing"], story["run"]
    assert story["left"] ^ story["bare"] == set()
    assert story["units"] == ""


def test_the_sites_later_edits_and_packages_survive(story):
    node, findings = story["nodes"]["edited"], story["run"].findings("edited")
    assert "".join(node.read(SETTINGS).split()) == '{"theirs":1,"later":3}', story["run"]
    assert node.succeeds("dpkg -s theirs shared") and not node.succeeds("dpkg -s ours")
    assert not node.succeeds("test -e /etc/modprobe.d/gpufleet-nouveau.conf")
    assert "debug=1" in node.output("cat /var/backups/gpufleet/*/etc/modprobe.d/gpufleet-nouveau.conf")
    assert "gpufleet-nouveau.conf" in findings["uninstall-edits-saved"]["message"]


def test_uninstalling_twice_changes_nothing_and_installing_again_works(lab, story):
    twice = lab.playbook("playbooks/uninstall.yml", CONSENT, limit="clean")
    assert twice.rc == 0 and twice.recap["clean"]["changed"] == 0, twice
    again = lab.playbook("site.yml", COMPONENTS, limit="clean")
    assert again.node("clean")["status"] == "healthy", again
    assert [proof["status"] for proof in again.node("clean")["proofs"]] == ["passed"] * 2
