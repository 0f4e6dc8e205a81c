"""gpu_check against the stand-in libcuda."""

import faulthandler
import time

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.core.outcome import outcome
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import probe
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu.check import check
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.finding_catalog import kinds
from lab.libcuda import build


def run(rig, timeout=60, ptx=None):
    rig.publish()
    result = outcome(lambda: check(rig.host(), timeout, ptx))
    assert {item["id"] for item in result["findings"]} <= set(kinds())
    return result


def statuses(result):
    return [proof["status"] for proof in result["proofs"]]


def ids(result):
    return [item["id"] for item in result["findings"]]


def test_every_gpu_is_proved_whatever_the_session_hides(rig, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    gpus = [rig.add(capability=capability) for capability in ("3 0", "7 0", "12 0")]
    result = run(rig)
    assert [(proof["subject"], proof["pci_address"], proof["status"]) for proof in result["proofs"]] == [
        (gpu.uuid, gpu.address, "passed") for gpu in gpus
    ]
    assert rig.contexts() == {gpu.uuid for gpu in gpus}
    assert not result["findings"]


def test_the_oldest_driver_runs_it(rig, monkeypatch):
    monkeypatch.setattr(probe, "LIBRARY", str(build("440.64.00")))
    rig.state[0] = "driver 440.64.00"
    rig.add(capability="3 7")
    assert statuses(run(rig)) == ["passed"]


@pytest.mark.parametrize(
    ("fault", "kind", "said"),
    [("wrong", "gpu-wrong-result", "1 of 65613 sums"), ("crash", "gpu-driver-crash", "signal 11 in cuLaunchKernel")],
)
def test_one_bad_gpu_is_named_and_the_others_pass(rig, monkeypatch, fault, kind, said):
    # pytest's own crash report would come from the child too.
    monkeypatch.setattr(probe, "add_vectors", quietly(probe.add_vectors))
    _good, bad = rig.add(), rig.add(fault=fault)
    result = run(rig)
    assert (statuses(result), ids(result), result["failed"]) == (["passed", "failed"], [kind], True)
    assert bad.address in result["msg"]
    assert said in result["findings"][0]["evidence"][0]


def quietly(work):
    def without_crash_report(cuda, ptx):
        faulthandler.disable()
        work(cuda, ptx)

    return without_crash_report


def test_hung_gpus_share_one_time_limit(rig):
    for _gpu in range(8):
        rig.add(fault="hang")
    started = time.monotonic()
    result = run(rig, timeout=2)
    assert time.monotonic() - started < 8 * 2
    assert (statuses(result), ids(result)) == (["failed"] * 8, ["gpu-driver-hang"])


@pytest.mark.parametrize(
    ("right", "wrong", "kind"),
    [
        ("add.f32", "sub.f32", "gpu-wrong-result"),
        ("st.global.f32 [%sum], %x;", "", "gpu-wrong-result"),
        ("@%past ret;", "@%past ret; setp.eq.u32 %past, %i, 65612; @%past ret;", "gpu-wrong-result"),
        (
            "@%past ret;",
            "@!%past bra in; ld.param.u64 %a, [a]; st.global.u32 [%a+4000000], 1; in:",
            "gpu-kernel-failed",
        ),
        ("add.f32", "plus.f32", "gpu-kernel-failed"),
        ("vector_add", "other", "gpu-kernel-failed"),
    ],
)
def test_a_wrong_kernel_fails(rig, right, wrong, kind):
    rig.add()
    result = run(rig, ptx=probe.VECTOR_ADD.replace(right, wrong))
    assert (statuses(result), ids(result)) == (["failed"], [kind])


def test_a_kernel_saved_on_windows_passes(rig):
    rig.add()
    assert statuses(run(rig, ptx="\ufeff" + probe.VECTOR_ADD.replace("\n", "\r\n"))) == ["passed"]


@pytest.mark.parametrize(
    ("processes", "status"),
    [
        ([("/usr/bin/python3", "C")], "busy"),
        ([("nvidia-cuda-mps-server", "C")], "busy"),
        ([("renderer", "G")], "busy"),
        ([("/usr/lib/xorg/Xorg", "G"), ("/opt/browser --type=gpu /x", "G")], "passed"),
        ([("/usr/bin/gnome-shell", "G"), ("/usr/libexec/gnome-remote-desktop-daemon", "C+G")], "passed"),
        ([("/usr/lib/xorg/Xorg", "G"), ("blender", "C+G")], "busy"),
    ],
)
def test_a_job_makes_a_gpu_busy_and_a_desktop_does_not(rig, processes, status):
    used, idle = rig.add(processes=[(name, kind, "N/A") for name, kind in processes]), rig.add()
    result = run(rig)
    assert (statuses(result), ids(result)) == ([status, "passed"], [])
    assert rig.contexts() == ({idle.uuid} if status == "busy" else {idle.uuid, used.uuid})


def test_a_gpu_taken_in_exclusive_mode_is_busy(rig):
    rig.add(fault="busy")
    result = run(rig)
    assert (statuses(result), ids(result)) == (["busy"], [])


@pytest.mark.parametrize(("holder", "status"), [("python3", "busy"), ("nvidia-persiste", "passed")])
def test_without_nvidia_smi_any_holder_makes_all_busy(rig, holder, status):
    rig.add(), rig.add()
    rig.smi_error = "NVIDIA-SMI couldn't find libnvidia-ml.so library in your system."
    rig.hold(4242, holder)
    assert statuses(run(rig)) == [status] * 2
    assert bool(rig.contexts()) == (status == "passed")


def test_a_broken_library_shows_even_when_all_are_busy(rig):
    rig.add(processes=[("python3", "C", "N/A")])
    rig.state[0] = "driver 535.161.07"
    assert ids(run(rig)) == ["driver-library-mismatch"]


def test_each_mig_instance_is_proved_or_left_alone(rig):
    split, whole = rig.add(mig=3, processes=[("python3", "C", 2)]), rig.add()
    result = run(rig)
    assert [proof["subject"] for proof in result["proofs"]] == [*split.units, whole.uuid]
    assert statuses(result) == ["passed", "busy", "passed", "passed"]
    assert split.units[1] not in rig.contexts()


def test_mig_mode_without_instances_is_told(rig):
    rig.add(mig=0), rig.add()
    result = run(rig)
    assert (statuses(result), ids(result), result.get("failed")) == (["passed"], ["mig-without-instances"], None)


@pytest.mark.parametrize(
    "fields", [{"in_cuda": False}, {"in_cuda": False, "in_smi": False}, {"bound": "nouveau"}, {"bound": None}]
)
def test_a_gpu_that_cuda_does_not_list_fails(rig, fields):
    _good, missing = rig.add(), rig.add(**fields)
    result = run(rig)
    assert (statuses(result), ids(result)) == (["passed", "failed"], ["gpu-not-in-cuda"])
    assert missing.address in result["msg"]


def test_a_gpu_set_aside_for_a_guest_is_not_ours(rig):
    rig.add(), rig.add(bound="vfio-pci")
    result = run(rig)
    assert (statuses(result), ids(result)) == (["passed"], [])


def test_no_gpu_is_no_pass(rig):
    result = run(rig)
    assert (statuses(result), ids(result)) == (["failed"], ["no-gpu"])


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        (34, "stub-library"),
        (100, "gpu-not-in-cuda"),
        (802, "fabric-manager"),
        (803, "driver-library-mismatch"),
        (804, "driver-library-mismatch"),
        (999, "gpu-init-failed"),
        (12345, "gpu-kernel-failed"),
    ],
)
def test_cuda_errors_become_one_finding(rig, code, kind):
    rig.add(), rig.add()
    rig.state.append(f"init {code}")
    result = run(rig)
    assert (statuses(result), ids(result)) == (["failed"] * 2, [kind])


def test_a_missing_uvm_device_is_named(rig):
    rig.add()
    rig.state[1] = "uvm 0"
    (rig.folder / "dev/nvidia-uvm").unlink()
    assert ids(run(rig)) == ["uvm-missing"]


def test_a_missing_library_is_named(rig):
    rig.add()
    (rig.folder / "libcuda.so.1").unlink()
    assert ids(run(rig)) == ["libcuda-missing"]


@pytest.mark.parametrize("options", [{"timeout": 0}, {"timeout": 10**9}, {"ptx": " \n"}])
def test_unusable_options_are_refused(rig, options):
    rig.add()
    assert ids(run(rig, **options)) == ["setting-invalid"]
    assert not rig.contexts()
