"""The role gpu_settings alone."""


def test_both_gpus_have_the_power_limit(node):
    assert (
        node.check_output("nvidia-smi --query-gpu=power.limit --format=csv,noheader").splitlines() == ["300.00 W"] * 2
    )


def test_only_the_second_is_divided(node):
    first, second = node.check_output("nvidia-smi -L").split("GPU 1:")
    assert (first.count("MIG 3g.40gb"), second.count("MIG 3g.40gb")) == (0, 2)
