"""The actions download, repository and packages on a real apt, with good and bad input."""

import hashlib
import json
import socket

import pytest
from lab import containers, packages
from lab.static_registry import publish_image
from lab.steps import finding_of, run_steps

KEY, OTHER_KEY = "vendor", "stranger"
URL = "https://vendor.example.org/deb"
DOWNLOADS = "/var/cache/gpufleet/downloads"
SITE_ENTRY = "/etc/apt/sources.list.d/site.list"
STATE = "find /etc/apt /var/lib/dpkg/status -type f | sort | xargs sha256sum | sha256sum"
HOLD_LOCK = (
    "systemd-run --unit=updater python3 -c \"import fcntl, time; f = open('/var/lib/dpkg/lock-frontend', 'w'); "
    "fcntl.lockf(f, fcntl.LOCK_EX); open('/run/locked', 'w'); time.sleep(900)\"; "
    "timeout 120 sh -c 'until [ -e /run/locked ]; do sleep 0.1; done'"
)
# dpkg is killed in the middle of this script, the first time.
KILLS_DPKG = "#!/bin/sh\n[ -e /run/killed ] || { touch /run/killed; kill -9 $PPID; }\n"


def published(lab, name, content=b"an installer"):
    lab.server.add(f"https://files.example.org/{name}", content)
    return {"name": name, "url": f"https://files.example.org/{name}", "sha256": hashlib.sha256(content).hexdigest()}


def download(artifact, **variables):
    return {"gpufleet.stack.download": {"artifact": artifact}, "vars": variables}


def install(*names, check_mode=False, **options):
    return {"gpufleet.stack.packages": {"names": names, "component": "driver", **options}, "check_mode": check_mode}


def repository(fingerprint=None, check_mode=False):
    described = {"name": "vendor", "url": URL, "key_url": f"{URL}/key"}
    described["fingerprint"] = fingerprint or packages.SigningKey(KEY).fingerprint
    return {"gpufleet.stack.repository": {"component": "driver", "repository": described}, "check_mode": check_mode}


@pytest.fixture(scope="module")
def node(lab):
    key, other = packages.SigningKey(KEY), packages.SigningKey(OTHER_KEY)
    debs = [
        *(packages.deb("tool", version, Depends="helper", Recommends="extra") for version in ("2:1.3-4", "2:1.30-1")),
        packages.deb("helper", "1-1", Provides="helping"),
        packages.deb("extra", "1-1"),
        packages.deb("rival", "1-1", Conflicts="extra"),
        packages.deb("huge", "1-1", Installed_Size=str(10**10)),
        packages.deb("fragile", "1-1", scripts={"postinst": KILLS_DPKG}),
    ]
    packages.apt_repository(lab.server.path(URL), debs, key)
    lab.server.add(f"{URL}/key", other.armored.read_text() + key.armored.read_text())
    files = {
        "/etc/apt/sources.list": "",
        SITE_ENTRY: f"deb [signed-by=/etc/apt/old.gpg] {lab.server.url}/vendor.example.org/deb/ /\n",
        "/etc/apt/old.gpg": other.binary,
    }
    return lab.node("a", isolated=True, files=files)


@pytest.fixture(scope="module")
def done(lab, node):
    lab.vars["gpufleet_package_lock_timeout"] = 1
    local = packages.deb("loose", "3-1", Depends="extra")
    loose = published(lab, local.name, local.read_bytes())
    for kind, name in (("flaky", "good.run"), ("html", "page.run"), ("corrupt", "wrong.run"), ("flaky", "helper_1")):
        lab.server.fault(kind, name)
    steps = {
        "before": STATE,
        "check_repository": repository(check_mode=True),
        "check_packages": install("tool=1.3", check_mode=True),
        "wrong_key": repository("0" * 40),
        "untouched": STATE,
        "good": download(published(lab, "good.run")),
        "cached": download(published(lab, "good.run")),
        "page": download(published(lab, "page.run")),
        "wrong": download(published(lab, "wrong.run")),
        "files": f"ls -A {DOWNLOADS}",
        "shrink": f"mount -t tmpfs -o size=1m,mode=755 none {DOWNLOADS}",
        "full": download(published(lab, "big.run", bytes(2 << 20))),
        "left": f"ls -A {DOWNLOADS}; umount {DOWNLOADS}",
        "repository": repository(),
        "lock": HOLD_LOCK,
        "locked": install("tool=1.3"),
        "unlock": "systemctl stop updater",
        "tool": install("tool=1.3", hold=True),
        "tool_state": "dpkg-query -W -f '${Version} ${db:Status-Abbrev}' tool",
        "newer": install("tool=1.30", hold=True),
        "unknown": install("tool=9", missing={"id": "version-unknown", "message": "No such tool."}),
        "huge": install("huge"),
        "needed": install("helper", state="absent"),
        "interrupted": install("fragile"),
        "finished": install("fragile"),
        "loose": install(f"{loose['url']}#sha256={loose['sha256']}"),
        "rival": install("rival"),
    }
    return run_steps(lab, steps)["a"]


def test_check_mode_and_a_wrong_fingerprint_change_nothing(done):
    assert done["check_repository"]["changed"] and done["check_packages"]["changed"]
    assert finding_of(done["wrong_key"]) == "key-mismatch"
    assert packages.SigningKey(KEY).fingerprint in done["wrong_key"]["msg"]
    assert done["untouched"]["stdout"] == done["before"]["stdout"]


def test_a_flaky_mirror_is_retried_and_a_cached_file_needs_no_network(lab, done):
    assert done["good"]["changed"] and not done["cached"]["changed"]
    assert done["good"]["path"] == f"{DOWNLOADS}/good.run"
    assert lab.server.requests.count("/files.example.org/good.run") == 2


def test_bad_downloads_are_told_apart_and_leave_nothing(done):
    kinds = [finding_of(done[step]) for step in ("page", "wrong", "full")]
    assert kinds == ["download-not-a-file", "checksum-mismatch", "disk-space"]
    assert done["files"]["stdout"].split() == ["good.run"]
    assert done["left"]["stdout"].split() == []


def test_only_the_pinned_key_is_trusted_and_the_sites_entry_makes_no_conflict(node, done):
    assert done["repository"]["changed"]
    trusted = node.output("gpg --show-keys --with-colons /etc/apt/keyrings/gpufleet-vendor.asc | grep ^fpr")
    assert [line.split(":")[9] for line in trusted.splitlines()] == [packages.SigningKey(KEY).fingerprint]
    assert all(line.startswith("#") for line in node.read(SITE_ENTRY).splitlines())


def test_a_held_lock_names_its_holder(done):
    assert finding_of(done["locked"]) == "package-lock-held"
    assert "(python3)" in done["locked"]["msg"]


def test_a_version_is_exact_held_and_can_be_moved(node, done):
    assert done["tool"]["installed"] == ["helper", "tool"], done["tool"]
    assert done["tool_state"]["stdout"].split() == ["2:1.3-4", "hi"]
    assert done["newer"]["installed"] == ["tool"], done["newer"]
    assert node.output("dpkg-query -W -f '${Version} ${db:Status-Abbrev}' tool") == "2:1.30-1 hi"


def test_what_cannot_work_is_refused_by_name(node, done):
    kinds = [finding_of(done[step]) for step in ("rival", "needed", "unknown", "huge")]
    assert kinds == ["package-conflict", "package-conflict", "version-unknown", "disk-space"]
    assert "2:1.30-1" in done["unknown"]["msg"]
    assert node.succeeds("dpkg -s helper extra")


def test_an_interrupted_dpkg_is_finished(node, done):
    assert finding_of(done["interrupted"]) == "package-failed"
    assert done["finished"]["changed"] and not done["finished"]["failed"], done["finished"]
    assert node.output("dpkg --audit") == ""


def test_the_ledger_lists_only_what_was_added(node, done):
    assert done["loose"]["installed"] == ["extra", "loose"], done["loose"]
    entry = json.loads(node.read("/var/lib/gpufleet/ledger.json"))["components"]["driver"]
    assert entry["packages"] == ["extra", "fragile", "helper", "loose", "tool"]
    assert entry["holds"] == ["tool"]


def test_a_converged_node_needs_no_network(lab, done):
    requests = len(lab.server.requests)
    again = run_steps(lab, {"repository": repository(), "packages": install("tool=1.30", "helping", "gcc")})["a"]
    assert [(step["changed"], step["failed"]) for step in again.values()] == [(False, False)] * 2
    assert len(lab.server.requests) == requests


def test_the_controller_downloads_once_and_sends_to_a_sudo_user(lab, node, tmp_path):
    other = lab.node("b", isolated=True, vars={"ansible_user": "operator1"})
    other.run("useradd -m -p '*' operator1 && cp -r /root/.ssh ~operator1 && chown -R operator1 ~operator1")
    other.write("/etc/sudoers.d/operator1", "operator1 ALL=NOPASSWD: ALL\n")
    lab.server.fault("html", "portal.run")
    steps = {name: download(published(lab, f"{name}.run", name.encode())) for name in ("shared", "portal")}
    variables = {"gpufleet_download_on_controller": True}
    results = run_steps(lab, steps, variables, env={"XDG_CACHE_HOME": str(tmp_path)})
    for machine in (node, other):
        assert (
            machine.output(f"stat -c '%U %a' {DOWNLOADS}/shared.run; cat {DOWNLOADS}/shared.run") == "root 644\nshared"
        )
        assert finding_of(results[machine.name]["portal"]) == "download-not-a-file"
        assert machine.output("find /var/cache/gpufleet -path '*/inbox/*'") == ""
    assert [lab.server.requests.count(f"/files.example.org/{name}.run") for name in steps] == [1, 1]
    other.remove()


def test_the_proxy_serves_files_keys_and_apt_and_its_password_shows_nowhere(lab, node):
    """The mirror's port is closed, so only the proxy, which the lab's server plays, can deliver."""
    packages.apt_repository(lab.server.path(URL), [packages.deb("far", "1")], packages.SigningKey(KEY))
    with socket.socket() as closed:
        closed.bind((lab.gateway, 0))
        mirror = "{}:{}".format(*closed.getsockname())
        lab.server.add(f"http:/{mirror}", lab.server.root)
        variables = {
            "gpufleet_mirror": f"http://{mirror}",
            "gpufleet_proxy": lab.server.url.replace("//", "//me:hush7@"),
        }
        steps = {
            "file": download(published(lab, "far.run")),
            "absent": download({**published(lab, "x.run"), "url": f"{URL}/absent"}),
            "repository": repository(),
            "packages": install("far"),
        }
        results = run_steps(lab, steps, variables, ["-vvvv", "--diff"])
    assert [step["failed"] for step in results["a"].values()] == [False, True, False, False], results.run
    assert "hush7" not in results.run.output + node.output("journalctl --no-pager")
    assert not node.succeeds("grep -r hush7 /etc /var/log /var/lib/gpufleet /var/lib/apt /root")


@pytest.mark.full
@pytest.mark.parametrize("on_controller", [False, True])
def test_images_reach_each_engine_by_tag_and_by_digest(own_lab, on_controller):
    lab, engines = own_lab, ("docker", "podman", "containerd")
    node = lab.node("a", isolated=True, **containers.node_options(*engines))
    publish_image(lab.server, "registry.example.org/team/tagged:1")
    pinned = "registry.example.org/team/pinned:1@" + publish_image(lab.server, "registry.example.org/team/pinned:1")
    steps = {
        f"{engine}_{name}_{attempt}": {"gpufleet.stack.image": {"reference": reference, "engine": engine}}
        for engine in engines
        for name, reference in (("tag", "registry.example.org/team/tagged:1"), ("digest", pinned))
        for attempt in (1, 2)
    }
    done = run_steps(lab, steps, {"gpufleet_download_on_controller": on_controller})["a"]
    assert [(step["failed"], step["changed"]) for step in done.values()] == [(False, True), (False, False)] * 6, done
    assert node.succeeds(f"docker image inspect {done['docker_digest_1']['reference']}")
    assert node.succeeds(f"podman image exists {done['podman_digest_1']['reference']}")
    assert pinned.replace(":1@", "@") in node.output("ctr --namespace k8s.io images list --quiet").split()
    assert lab.server.requests.count("/registry.example.org/v2/team/tagged/manifests/1") == (1 if on_controller else 3)
