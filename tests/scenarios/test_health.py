"""gpufleet-health on a node that people use, under real systemd, node_exporter and Prometheus."""

import json
import tarfile
import time
from pathlib import Path

import pytest
from lab import examples, images
from lab.host import REPO
from lab.upgrading import OLD
from lab.watching import TIMER, check, uncontained_error, xid

ON = {"gpufleet_components": ["health"]}
PROMETHEUS = """\
global: {scrape_interval: 1s, evaluation_interval: 1s}
rule_files: [/etc/prometheus/alerts.yml]
scrape_configs: [{job_name: node, static_configs: [{targets: ["127.0.0.1:9100"]}]}]
"""
# A stand-in, which like the original appends gzip streams to a file in the working folder. This one never ends.
BUG_REPORT = "#!/bin/sh\necho 'fetched http://ops:hunter2-pass@proxy/' | gzip >>nvidia-bug-report.log.gz\nsleep 600\n"


@pytest.fixture(scope="module")
def node(lab):
    image = images.derive("prometheus", packages=["prometheus", "prometheus-node-exporter"])
    files = {
        "/etc/prometheus/prometheus.yml": PROMETHEUS,
        "/etc/prometheus/alerts.yml": REPO / "roles/health/files/alerts.yml",
        "/etc/prometheus/alerts_test.yml": Path(__file__).with_name("alerts_test.yml"),
        "/etc/default/prometheus-node-exporter": "ARGS='--collector.disable-defaults --collector.textfile'\n",
    }
    return lab.node("n1", gpus=["H100"] * 2, driver=OLD, image=image, files=files)


def query(node, expression):
    asked = f"promtool query instant --format=json http://127.0.0.1:9090 '{expression}'"
    return [item["metric"] for item in json.loads(node.wait_for(f"{asked} | grep metric", timeout=120))]


def test_it_is_installed_under_a_job_without_a_reload_and_a_second_run_changes_nothing(lab, node):
    job, before = node.hold_gpu(), node.snapshot()
    assert lab.playbook("site.yml", ON, args=["--check", "--diff"]).rc == 0 and node.snapshot() == before
    since = node.output("date +%s")
    first = lab.playbook("site.yml", ON)
    assert first.rc == 0, first
    assert "Reloading" not in node.output(f"journalctl --since=@{since} _PID=1")
    again = lab.playbook(examples.needing("a watch", "n1"), ON)
    assert again.rc == 0 and again.recap["n1"]["changed"] == 0, again

    assert check(node)["status"] == "fit" and node.succeeds(f"systemctl is-active {TIMER}")
    assert [holder["pid"] for holder in node.state["holders"]] == [job]
    node.run(f"kill {job}")


def test_the_alert_rules_pass_their_tests(node):
    assert "SUCCESS" in node.output("promtool test rules /etc/prometheus/alerts_test.yml")


def test_a_fault_reaches_prometheus_doctor_and_the_vendor_and_ends_with_the_repair(lab, node):
    serial = check(node)["gpus"][0]["serial"]
    assert len(query(node, "gpufleet_gpu_fit == 1")) == 2
    xid(node, 31)
    assert check(node)["status"] == "fit"
    uncontained_error(node)
    assert check(node)["status"] == "unfit"
    (alert,) = query(node, 'ALERTS{alertname="GpuFault", alertstate="firing"}')
    assert (alert["serial"], alert["id"]) == (serial, "gpu-hardware-fault")
    assert not node.succeeds("gpufleet-health --for nhc")
    assert list(lab.playbook("playbooks/doctor.yml", ON).findings("n1", "error")) == ["gpu-hardware-fault"]

    node.write("/usr/bin/nvidia-bug-report.sh", BUG_REPORT, "755")
    started = time.monotonic()
    run = lab.playbook("playbooks/support.yml", {"gpufleet_support_timeout": 2})
    assert run.rc == 0 and "hunter2" not in run.output and time.monotonic() - started < 300, run
    (path,) = (lab.report_dir / "support").iterdir()
    with tarfile.open(path) as archive:
        files = {Path(member.name).name: archive.extractfile(member).read().decode() for member in archive}
    assert all(text in files["summary.txt"] for text in (serial, "fault: gpu-hardware-fault", "did not answer"))
    assert serial in files["nvidia-smi-q.txt"] and "): 95," in files["kernel.log"]
    assert files["nvidia-bug-report.log"] == "fetched http://***@proxy/\n"

    node.run("nvidia-smi --gpu-reset -i 0")
    assert check(node)["status"] == "fit"
    healed = lab.playbook("playbooks/doctor.yml", ON)
    assert healed.rc == 0 and healed.findings("n1", "error") == {}, healed


def test_a_hung_driver_leaves_no_process_behind(lab, node):
    assert lab.playbook("site.yml", ON | {"health_timeout": 1}).rc == 0
    node.run(f"systemctl stop {TIMER} gpufleet-health.service")
    node.set(smi_hangs=True)
    assert [check(node)["status"] for _check in range(3)] == ["unknown", "unknown", "unfit"]
    assert not node.succeeds("pgrep -x gpufleet-health")
    node.set(smi_hangs=False)


def test_uninstall_takes_it_away_under_a_job_and_keeps_the_records(lab, node):
    node.hold_gpu()
    run = lab.playbook("playbooks/uninstall.yml", ON | {"gpufleet_allow_uninstall": True})
    assert run.rc == 0 and "gpu-hardware-fault" not in run.findings("n1"), run
    left = node.output("find /etc /usr/local /var/lib -path '*gpufleet*' -type f").split()
    assert left and [path for path in left if not path.startswith("/var/lib/gpufleet/health/")] == []
