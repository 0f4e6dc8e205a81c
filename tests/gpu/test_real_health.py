"""NVML and nvidia-smi have to tell the same of a real GPU, since one set of rules reads both."""

from ansible_collections.gpufleet.stack.plugins.module_utils.components.health import reading
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import gpus
from ansible_collections.gpufleet.stack.plugins.module_utils.system.host import Host

STEADY = "index pci_address pci_id name uuid serial virtualization mig_enabled link fabric_state fabric_health health"


def test_both_readers_agree(tmp_path):
    answer = reading.ask_driver(Host(), str(tmp_path / "lock"), 60, True)
    assert answer["state"]["status"] == "ok", answer
    for ours, theirs in zip(gpus.described(Host(), answer), gpus.with_nvlinks(Host()), strict=True):
        print(ours)
        assert {key: ours[key] for key in STEADY.split()} == {key: theirs[key] for key in STEADY.split()}
        assert ours["pcie"]["max_generation"] == theirs["pcie"]["max_generation"]
        assert abs(ours["temperature_c"] - theirs["temperature_c"]) < 5 and ours["unread"] == []
