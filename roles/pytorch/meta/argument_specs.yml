---
argument_specs:
  main:
    short_description: Make conda environments with the PyTorch that fits the node's GPUs and driver
    description:
      - They are the entries of C(gpufleet_environments) that have C(pytorch). Each is built once for the fleet, and needs no toolkit.
    examples: |
      - name: Make /opt/gpufleet/envs/pytorch
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.pytorch
    options:
      pytorch_check_timeout:
        description: Seconds that the proof of one environment may take.
        type: int
        default: 900
      pytorch_index_url:
        description: Under this address, each variant that is not on the usual index has one of its own. C(gpufleet_mirror) applies.
        type: str
        default: https://download.pytorch.org/whl
      pytorch_across_nodes:
        description: Prove the all-reduce between pairs of nodes. Otherwise each node runs it over its own GPUs.
        type: bool
        default: true
      pytorch_interface:
        description: The network interface for ranks, in the proof and in the activated environment. By default NCCL chooses.
        type: str
      pytorch_all_reduce_timeout:
        description: Seconds that a rank waits for the others.
        type: int
        default: 180
