"""The role jax alone, with the real wheels."""

RUN = "/opt/gpufleet/envs/jax/run"


def test_it_has_the_plugin_and_a_cudnn_that_know_a_v100(node):
    packages = dict(line.split("==") for line in node.check_output(f"{RUN} pip list --format=freeze").splitlines())
    assert packages["jax-cuda12-plugin"] == packages["jaxlib"] and packages["nvidia-cudnn-cu12"] == "9.10.2.21"


def test_a_user_can_compute_with_it(node):
    script = "import jax.numpy as n; print(int(n.arange(4).sum()))"
    assert node.check_output(f"runuser -u nobody -- env JAX_PLATFORMS=cpu {RUN} python -c '{script}'") == "6"
