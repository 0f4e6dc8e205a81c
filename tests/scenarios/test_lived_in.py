"""Every playbook on a node that people use. Whatever differs afterwards must be something that the plan named."""

import fnmatch
import re

import pytest
from lab import lived_in
from lab.upgrading import BAD, NEW, OLD, loaded

NAME = "lived-in"
WANTED = {"gpufleet_components": ["driver", "cuda"], "cuda_extra_versions": ["12.9.1"]}
CONSENT = WANTED | {"gpufleet_allow_uninstall": True}
DRIVER_FILES = [
    *("/usr/bin/nvidia-*", "/usr/lib/*/libcuda*", "/usr/lib/*/libnvidia*", "/usr/lib/modules/*", "/usr/src/nvidia-*"),
    *("/var/lib/dkms/*", "/var/lib/nvidia/*", "/boot/initrd.img-*", "/etc/ld.so.cache"),
]
CUDA_FILES = [
    *("/usr/local/cuda-12.9/*", "/etc/profile.d/gpufleet-cuda.sh", "/etc/ld.so.cache"),
    *("/etc/ld.so.conf.d/cuda-12-9.conf", "/etc/ld.so.conf.d/000-gpufleet-cuda.conf"),
]
# What each line of a plan allows to change.
NAMED = {
    r"install driver ": DRIVER_FILES,
    r"(install|replace our files of) CUDA 12\.9|uninstall .*cuda": CUDA_FILES,
    r"uninstall .*driver": ["/boot/initrd.img-*", "/etc/ld.so.cache"],
}


@pytest.fixture(scope="module")
def node(lab):
    lab.driver(BAD, fault="wrong")
    lab.cuda("12.9.0")
    return lived_in.start(lab, NAME)


@pytest.fixture(scope="module")
def play(lab, node):
    sites = lived_in.state(node)
    assert all(word in sites for word in ("400.00 W", "1410 MHz", "3g.40gb", "nvidia_peermem", "the site MPI")), sites

    def files():
        """Links count by their target, since a link that is made again is the same link."""
        return {re.sub(r" [\d.]+ (?=\S+$)", " ", line) for line in node.snapshot()}

    def run(playbook, variables=WANTED, args=()):
        before = files()
        done = lab.playbook(f"playbooks/{playbook}.yml", variables, args=list(args))
        applies = playbook in ("site", "upgrade", "uninstall") and "--check" not in args
        plan = " ".join(done.node(NAME)["plan"]["changes"]) if applies else ""
        allowed = [path for words, paths in NAMED.items() if re.search(words, plan) for path in paths]
        changed = {line.split()[0] for line in files() ^ before}
        assert [path for path in changed if not any(fnmatch.fnmatch(path, name) for name in allowed)] == [], done
        assert lived_in.state(node) == sites, done
        assert lived_in.job_advances(node)
        return done

    return run


def test_looking_changes_nothing_and_runs_no_users_program(play):
    assert play("doctor").findings(NAME, "warning").keys() >= {"inventory-drift"}
    verified = play("verify")
    assert list(verified.findings(NAME, "error")) == ["inventory-drift"], verified
    assert [proof["status"] for proof in verified.node(NAME)["proofs"]] == ["passed"] * 3
    assert play("site", args=["--check", "--diff"]).rc == 0


def test_planning_and_bundling_touch_no_node(lab, play):
    assert play("plan").rc == 0
    bundle = {"gpufleet_bundle": str(lab.folder / "bundle"), "bundle_controller": False}
    made = play("bundle", {"gpufleet_components": ["driver"], **bundle})
    assert made.rc == 0, made


def test_docker_is_not_restarted_under_docker_exec(play):
    run = play("site", {"gpufleet_components": ["containers"]})
    assert "docker exec in dev" in str(run.findings(NAME, "error")["engine-restart-needed"]), run


def test_site_rolls_a_bad_driver_back_and_adds_a_toolkit_beside_the_sites(node, play):
    run = play("site", WANTED | {"nvidia_driver_version": BAD, "nvidia_driver_allow_downgrade": True})
    assert "upgrade-rolled-back" in run.findings(NAME, "error") and loaded(node) == OLD, run
    assert not node.succeeds("test -e /usr/local/cuda-12.9")
    run = play("site", WANTED | {"cuda_extra_versions": ["12.9.0"]})
    assert run.rc == 0, run


def test_a_toolkit_update_shows_what_goes_and_keeps_the_sites_files(node, play):
    node.run("echo site >/usr/local/cuda-12.9/lib64/libcudnn.so.9")
    shown = play("site", args=["--check", "--diff"]).output
    assert "deleted: /usr/local/cuda-12.9/bin/nvcc" in shown and "libcudnn" not in shown, shown
    assert play("site").rc == 0
    assert "12.9.1" in node.read("/usr/local/cuda-12.9/version.json")
    assert node.read("/usr/local/cuda-12.9/lib64/libcudnn.so.9") == "site\n"


def test_uninstall_takes_only_ours_and_leaves_the_driver_that_was_rolled_back_to(node, play):
    shown = play("uninstall", CONSENT, ["--check", "--diff"]).output
    assert re.search(r"trees: /usr/local/cuda-12.9, except \S+/libcudnn.so.9", shown) and "runfiles" not in shown, shown
    run = play("uninstall", CONSENT)
    assert run.rc == 0 and loaded(node) == OLD, run
    assert node.output("find /usr/local/cuda-12.9 ! -type d -printf %f") == "libcudnn.so.9"


def test_an_upgrade_brings_everything_back_and_site_does_not_undo_it(node, play):
    only_driver = {"gpufleet_components": ["driver"]}
    run = play("upgrade", only_driver | {"nvidia_driver_version": NEW})
    assert run.rc == 0 and loaded(node) == NEW, run
    assert list(play("site", only_driver | {"nvidia_driver_version": OLD}).findings(NAME, "error")) == [
        "driver-downgrade"
    ]


def test_the_driver_is_not_removed_under_a_service_that_needs_it(node, play):
    run = play("uninstall", CONSENT | {"uninstall_components": ["driver"]})
    assert "The service queue" in str(run.findings(NAME, "error")["node-busy"]) and loaded(node) == NEW, run
