"""The flags of each installer generation, and the node-side steps around them."""

import os
import tarfile
import zipfile

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.cuda import toolkit as cuda_toolkit
from ansible_collections.gpufleet.stack.plugins.module_utils.components.driver import dkms, runfile
from ansible_collections.gpufleet.stack.plugins.module_utils.core.changes import Changes
from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import Problem
from ansible_collections.gpufleet.stack.plugins.module_utils.core.ledger import Ledger
from ansible_collections.gpufleet.stack.plugins.module_utils.sources import archive_tree
from ansible_collections.gpufleet.stack.plugins.module_utils.system import boot

QUIET = ["--no-rebuild-initramfs", "--skip-module-load"]


@pytest.mark.parametrize(
    ("version", "flavor", "expected"),
    [
        ("440.64.00", "proprietary", ["--no-cc-version-check"]),
        ("510.108.03", "proprietary", ["--no-cc-version-check"]),
        ("535.309.01", "proprietary", []),
        ("535.309.01", "open", ["-m=kernel-open"]),
        ("545.29.06", "proprietary", ["--no-rebuild-initramfs"]),
        ("550.163.01", "open", ["-m=kernel-open", *QUIET]),
        ("580.196.07", "proprietary", ["--kernel-module-type=proprietary", *QUIET]),
        ("620.70.06", "open", QUIET),
    ],
)
def test_each_driver_generation_gets_only_flags_that_it_knows(version, flavor, expected):
    request = runfile.Request("x.run", version, flavor, "6.1.0", None, True, [], 1)
    assert runfile.installer_flags(request) == ["--silent", "--dkms", "--kernel-name=6.1.0", *expected]


@pytest.mark.parametrize(
    ("version", "extra"),
    [("9.2.88", []), ("10.2.89", ["--no-man-page", "--defaultroot=/c"]), ("13.0.2", ["--no-man-page"])],
)
def test_cuda_is_always_installed_without_its_driver(version, extra):
    flags = cuda_toolkit.installer_flags(version, "/c", "/t")
    assert flags == ["--silent", "--toolkit", "--toolkitpath=/c", "--override", "--tmpdir=/t", *extra]


def test_only_a_dkms_tree_without_source_is_stale(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/dkms.conf").touch()
    for name, target in (("nvidia/390.48", "gone"), ("nvidia/580.1", "src"), ("zfs/2.1", "gone")):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "source").symlink_to(tmp_path / target)
    assert dkms.stale_trees(str(tmp_path)) == [str(tmp_path / "nvidia/390.48")]


def test_a_kernels_grub_entry_is_found_inside_its_submenu():
    menu = """menuentry 'Debian' --class os $menuentry_id_option 'gnulinux-simple-1a' {
submenu 'Advanced options' $menuentry_id_option 'gnulinux-advanced-1a' {
\tmenuentry 'with 6.1.0-2-rt' $menuentry_id_option 'gnulinux-6.1.0-2-rt-advanced-1a' {
\tmenuentry 'with 6.1.0-2 (recovery)' $menuentry_id_option 'gnulinux-6.1.0-2-recovery-1a' {
\tmenuentry 'with 6.1.0-2' $menuentry_id_option 'gnulinux-6.1.0-2-advanced-1a' {
"""
    assert boot.grub_entry(menu, "6.1.0-2") == "gnulinux-advanced-1a>gnulinux-6.1.0-2-advanced-1a"
    assert boot.grub_entry(menu, "6.1.0-3") is None


@pytest.fixture
def changes(tmp_path):
    return Changes("cuda", False, Ledger(str(tmp_path / "state")))


def test_a_wheel_unpacks_to_a_folder_that_a_linker_can_use(tmp_path, changes):
    with zipfile.ZipFile(tmp_path / "nccl.whl", "w") as wheel:
        wheel.writestr("nvidia_nccl-2.dist-info/METADATA", "")
        wheel.writestr("nvidia/nccl/lib/libnccl.so.2", "library")
        wheel.writestr("nvidia/nccl/include/nccl.h", "header")
    arguments = (str(tmp_path / "nccl.whl"), str(tmp_path / "opt/nccl"), changes)
    assert [archive_tree.unpack(*arguments)["changed"] for _ in range(2)] == [True, False]
    assert (tmp_path / "opt/nccl/lib/libnccl.so").read_text() == "library"
    assert os.listdir(tmp_path / "opt") == ["nccl"]


def test_a_cut_archive_leaves_no_folder(tmp_path, changes):
    (tmp_path / "payload").write_bytes(os.urandom(100_000))
    with tarfile.open(tmp_path / "cudnn.tgz", "w:gz") as archive:
        archive.add(tmp_path / "payload", "cuda/lib64/libcudnn.so.8")
    os.truncate(tmp_path / "cudnn.tgz", 50_000)
    with pytest.raises(Problem):
        archive_tree.unpack(str(tmp_path / "cudnn.tgz"), str(tmp_path / "opt/cudnn"), changes)
    assert os.listdir(tmp_path / "opt") == []
