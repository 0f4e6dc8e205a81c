"""The role cuda is left out only while it would change nothing."""

import os

import pytest
from ansible_collections.gpufleet.stack.plugins.module_utils.components.cuda import on_path
from unit.fake_node import FakeNode
from unit.planning import accepted

TOOLKIT = "/usr/local/cuda-12.9"


def roles(node, **settings):
    return accepted(node.node(), gpufleet_components=["driver", "cuda"], **settings)["roles"]


@pytest.fixture
def settled(tmp_path):
    node = FakeNode(tmp_path, driver="580.178.04")
    node.install_cuda("12.8.1")
    node.remove("/usr/local/cuda")
    node.install_cuda("12.9.1")
    for path, content in on_path.files_for(TOOLKIT).items():
        node.write(path, content)
    node.write(on_path.LOADER_CACHE)
    assert "cuda" not in roles(node)
    return node


CHANGES = {
    "the profile is gone": lambda node: node.remove(on_path.PROFILE_FILE),
    "the loader's file differs": lambda node: node.write(on_path.LOADER_FILE, "/elsewhere\n"),
    "the loader's cache is older": lambda node: os.utime(node.path(on_path.LOADER_CACHE), (0, 0)),
    "the link is gone": lambda node: node.remove("/usr/local/cuda"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_difference_on_the_node_brings_the_role_back(settled, change):
    CHANGES[change](settled)
    assert "cuda" in roles(settled)


@pytest.mark.parametrize(
    "settings",
    [
        {"cuda_version": "12.8"},
        {"cuda_extra_versions": ["12.6"]},
        {"cuda_cudnn_version": "auto"},
        {"cuda_modulefiles": True},
        {"cuda_on_path": False},
    ],
    ids=str,
)
def test_so_does_any_other_wish(settled, settings):
    assert "cuda" in roles(settled, **settings)
