"""Root runs no file that another user can change."""

import os

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.cuda import facts as cuda
from ansible_collections.gpufleet.stack.plugins.module_utils.components.environments import facts as training
from ansible_collections.gpufleet.stack.plugins.module_utils.core import commands, trust
from ansible_collections.gpufleet.stack.plugins.module_utils.system.host import Host

pytestmark = [
    pytest.mark.system,
    pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away, and only root is guarded"),
]
ALICE = 2000


def program(path, text="#!/bin/sh\nid -u\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


HARMS = {
    "the file is a user's": lambda kit: os.chown(kit / "bin/tool", ALICE, 0),
    "its folder is a user's": lambda kit: os.chown(kit / "bin", ALICE, 0),
    "a folder above is a user's": lambda kit: os.chown(kit, ALICE, 0),
    "anyone may write it": lambda kit: (kit / "bin/tool").chmod(0o757),
    "a group may write its folder": lambda kit: (os.chown(kit / "bin", 0, ALICE), (kit / "bin").chmod(0o775)),
    "its libraries are a user's": lambda kit: ((kit / "lib").mkdir(), os.chown(kit / "lib", ALICE, 0)),
    "its interpreter is a user's": lambda kit: (
        os.chown(program(kit / "other/sh"), ALICE, 0),
        program(kit / "bin/tool", f"#!{kit}/other/sh\n"),
    ),
}


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("through_link", [False, True])
def test_a_program_is_run_only_while_it_is_roots_alone(tmp_path, harm, through_link):
    tool = program(tmp_path / "kit/bin/tool")
    (tmp_path / "link").symlink_to("kit/bin/tool")
    argv = [str(tmp_path / "link" if through_link else tool)]
    assert commands.run(argv).stdout == "0\n"
    HARMS[harm](tmp_path / "kit")
    refused = commands.run(argv)
    assert (refused.rc, refused.stdout) == (commands.NOT_TRUSTED, "") and str(tmp_path) in refused.stderr


def test_a_users_folder_on_the_path_is_passed_over(tmp_path, monkeypatch):
    os.chown(program(tmp_path / "bin/true", "#!/bin/sh\nexit 1\n").parent, ALICE, 0)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:/usr/bin")
    assert commands.run(["true"]).ok and commands.run(["env", "true"]).ok


def test_a_sticky_folder_guards_what_is_in_it_but_not_a_missing_name(tmp_path):
    tool = program(tmp_path / "shared/tool")
    tool.parent.chmod(0o1777)
    assert trust.doubt(str(tool)) is None and trust.doubt(str(tool.with_name("missing")))


def test_facts_read_a_users_toolkit_and_pass_over_a_users_conda(tmp_path):
    os.chown(program(tmp_path / "opt/cuda-dev/bin/nvcc", "#!/bin/sh\necho release 9.9\n"), ALICE, 0)
    program(tmp_path / "opt/cuda-dev/include/cuda.h", "#define CUDA_VERSION 12040\n")
    assert cuda.toolkit_version(Host(), str(tmp_path / "opt/cuda-dev")) == "12.4"
    program(tmp_path / "opt/conda/bin/conda")
    assert training.collect(Host(str(tmp_path)))["training"]["conda"] == "/opt/conda/bin/conda"
    os.chown(tmp_path / "opt/conda", ALICE, 0)
    assert training.collect(Host(str(tmp_path)))["training"]["conda"] is None


def test_what_root_may_not_run_can_be_run_as_nobody():
    assert commands.run(["id", "-un"], cwd="/", as_nobody=True).stdout == "nobody\n"
