"""The parsers and rules, on what the real tools said of our own H100 and H200."""

from ansible_collections.gpufleet.stack.plugins.module_utils.components.containers import cdi
from ansible_collections.gpufleet.stack.plugins.module_utils.facts.node import Facts
from ansible_collections.gpufleet.stack.plugins.module_utils.gpu import gpus
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.collection import ROOT
from unit.fake_node import FakeHost
from unit.shapes import misfits

UUID = "GPU-11111111-2222-3333-4444-555555555555"


def read(path):
    return (ROOT / "tests/captures" / path).read_text(encoding="utf-8")


def test_a_real_h100_is_healthy(make):
    node = make(gpus=[{"model": "H100", "address": "0000:00:06.0"}], driver=None, headers=False)
    node.load_driver("580.178.04")
    node.write("/proc/driver/nvidia/version", read("h100/proc-driver-nvidia-version.txt"))
    node.add_libraries("580.178.04", "/usr/local/nvidia/lib64")
    node.smi(read("h100/nvidia-smi-q-x.xml"), 0)
    node.command("/usr/local/cuda/bin/nvcc", read("h100/nvcc-version.txt"))
    facts = node.facts()
    assert (facts["nvidia_gpus"][0]["memory_mib"], facts["nvidia_gpus"][0]["power_limit_w"]) == (81559, 700)
    assert (facts["nvidia_driver"]["flavor"], facts["cuda"]["default"]) == ("open", "13.0")
    assert node.verdict() == []
    assert misfits(facts, Facts) == []


def test_what_the_kernel_says_of_the_h100():
    found = gpus.parse_information(read("h100/proc-gpu-information.txt"))
    assert list(found.values()) == ["NVIDIA H100 80GB HBM3", UUID, "96.00.DA.00.0C", "0000:00:06.0", 0, False]


def test_the_spec_that_the_real_toolkit_wrote_for_the_h200(make):
    node = make(files={cdi.PERSISTENT_SPEC: read("h200/cdi-nvidia-ctk-1.20.0.yaml")})
    (spec,) = cdi.specs(FakeHost(node))
    assert (spec["version"], spec["devices"]) == ("0.5.0", ["0", UUID, "all"])
