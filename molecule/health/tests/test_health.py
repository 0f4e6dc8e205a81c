"""The role health alone."""


def test_the_timer_runs(node):
    assert node.service("gpufleet-health.timer").is_running


def test_anyone_may_ask_for_the_verdict(node):
    node.check_output("gpufleet-health")
    assert node.check_output("runuser -u nobody -- /usr/local/sbin/gpufleet-health") == "fit: 2 GPUs"
