"""The role pytorch alone, with a stand-in wheel. The real one has a scenario under tests/scenarios/full."""


def test_it_is_the_variant_that_knows_a_v100_and_no_toolkit_came_with_it(node):
    script = "import torch.version as v; print(v.__version__)"
    assert node.check_output(f"/opt/gpufleet/envs/t/run python -c '{script}'") == "2.14.1+cu126"
    assert not node.file("/usr/local/cuda").exists
