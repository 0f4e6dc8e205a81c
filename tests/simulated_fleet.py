"""Simulated nodes, planned by the real planner, as the records that a report is made from."""

import datetime
import functools
import json

from ansible_collections.gpufleet.stack.plugins.module_utils.core.findings import finding, proof
from ansible_collections.gpufleet.stack.plugins.plugin_utils.components import ALL
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.node import Node
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.purpose import Purpose
from ansible_collections.gpufleet.stack.plugins.plugin_utils.core.run_state import new_run, with_result
from ansible_collections.gpufleet.stack.plugins.plugin_utils.report.node_files import new_record
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.planning import make_plan
from unit.fake_node import facts_of
from unit.planning import draft_of

DRIVER, OLDER_DRIVER, CUDA = "580.196.07", "580.178.04", "12.9.1"
# Fixed, because findings about a branch's end of life depend on it.
TODAY = datetime.date(2026, 12, 1)
PACKAGES_OF_A_SERVER = 1500


@functools.cache
def _template(model, count, driver, cuda):
    return json.dumps(facts_of(gpus=[model] * count, driver=driver, cuda=cuda))


def facts(model="V100", count=2, driver=DRIVER, cuda=CUDA):
    return json.loads(_template(model, count, driver, cuda))


def with_own_cards(node_facts, name, number):
    """Nodes from one template would share their cards."""
    node_facts["gpu_node"]["hostname"] = name
    for slot, gpu in enumerate(node_facts["nvidia_gpus"]):
        gpu.update(uuid=f"{gpu['uuid'][:-12]}{number:010x}{slot:02x}", serial=f"0{165_230_000_000 + number * 8 + slot}")
    return node_facts


def run_of(name, node_facts, purpose="doctor", variables=None, pins=None):
    wanted = ALL.read_settings({"gpufleet_components": ["driver", "cuda"], **(variables or {})})
    node = Node.from_facts(name, node_facts, ("gpu_nodes",))
    draft = make_plan(draft_of(node, wanted, purpose, TODAY, pins=pins or {}))
    return dict(new_run(Purpose(purpose)), plan=draft.plan, findings=draft.findings)


def record(name="gpu-1", node_facts=None, purpose="doctor", variables=None, groups=("gpu_nodes",), **result):
    """`result` may give the findings and proofs of the run's steps."""
    node_facts = node_facts or facts()
    run = with_result(run_of(name, node_facts, purpose, variables), result)
    return new_record(name, run, node_facts, groups)


def unreachable(name):
    lost = finding("node-unreachable", "The node could not be reached.", ["ssh: connect to port 22: No route to host"])
    return new_record(name, with_result(new_run(Purpose.DOCTOR), {"findings": [lost]}), {}, ["gpu_nodes"])


def proofs(node_facts, **statuses):
    """A passed proof for each GPU; gpu0="busy" gives the first another status."""
    return [
        proof("host", gpu["uuid"], statuses.get(f"gpu{index}", "passed"), pci_address=gpu["pci_address"])
        for index, gpu in enumerate(node_facts["nvidia_gpus"])
    ]


def fleet(size):
    """A mixed fleet of 8-GPU servers, with a few nodes in each kind of trouble."""
    for number in range(size):
        model = ("H100", "H100", "A100", "V100")[number // 6 % 4]
        name, trouble = f"{model.lower()}-{number + 1:02}", number % 97
        if trouble == 14:
            yield unreachable(name)
            continue
        seen = facts(model, 7 if trouble == 9 else 8, OLDER_DRIVER if trouble == 21 else DRIVER)
        with_own_cards(seen, name, number)
        seen["gpu_node"]["packages"].update({f"package-{n}": f"1.{n}-1+deb12u1" for n in range(PACKAGES_OF_A_SERVER)})
        if trouble == 1:
            seen["nvidia_driver"].update(loaded_version=OLDER_DRIVER)
            seen["nvidia_driver"]["smi"].update(
                status="failed", rc=18, output="Failed to initialize NVML: Driver/library version mismatch"
            )
            seen["nvidia_gpus"] = [dict(gpu, answers=None) for gpu in seen["nvidia_gpus"]]
        if trouble == 2:
            seen["nvidia_gpus"][5]["link"]["width"] = 8
        if trouble == 16:
            seen["nvidia_gpus"][3]["vbios"] = "92.00.36.00.02"
        if trouble == 19:
            seen["gpu_node"]["unchecked"]["kernel log"] = "Reading it needs root."
        tried = [] if trouble == 1 else proofs(seen, **({"gpu0": "busy", "gpu1": "busy"} if trouble % 7 == 4 else {}))
        yield record(name, seen, "verify", groups=("gpu_nodes", f"rack_{number // 40 + 1}"), proofs=tried)
