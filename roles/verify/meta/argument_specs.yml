---
argument_specs:
  main:
    short_description: Prove that every GPU computes
    description:
      - Runs a kernel on each GPU or MIG instance and checks its result. A GPU that someone else uses is left alone.
    examples: |
      - name: Prove the GPUs on the host
        hosts: gpu_nodes
        become: true
        vars:
          gpufleet_components: [driver]
        roles:
          - role: gpufleet.stack.verify
    options:
      verify_timeout:
        description: Seconds after which a driver that does not answer counts as hung.
        type: int
        default: 120
      verify_burn_in:
        description: Also load every idle GPU, and test its arithmetic, memory and links.
        type: bool
        default: false
      verify_burn_in_seconds:
        description: How long the burn-in's arithmetic runs, from 1 to 86400. The other tests add to that.
        type: int
        default: 60
      verify_burn_in_memory_percent:
        description: How much of each GPU's free memory the burn-in tests, from 1 to 95.
        type: int
        default: 90
      verify_burn_in_peer_percent:
        description: A GPU that reaches less than this share of its peers' rate is a finding. 0 turns that off.
        type: int
        default: 70
