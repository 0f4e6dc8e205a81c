---
argument_specs:
  main:
    short_description: Pass or fail new and repaired nodes, with a sheet for each
    description:
      - Loads every GPU and runs NCCL within and between the nodes, which have to be idle, and drained if they are in a cluster.
      - It writes the report. It also follows C(verify_timeout) and C(verify_burn_in_memory_percent).
    examples: |
      - name: Accept the nodes by their GPUs alone
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.acceptance
            acceptance_seconds: 10
            acceptance_nccl: false
            acceptance_expect: {gpus: 1, memory_gb_s: 500}
    options:
      acceptance_seconds:
        description: How long each GPU is under full load, from 1 to 86400. An outlier gets that again.
        type: int
        default: 300
      acceptance_expect:
        description: What a node must have, such as C(gpus), C(model), C(rdma_rate_gbps) or a rate's minimum.
        type: dict
        default: {}
      acceptance_nccl:
        description: Run NCCL. If not, the sheet says so.
        type: bool
        default: true
      acceptance_nccl_library:
        description: The path of C(libnccl.so.2) on the node. By default the loader's, or the one of C(cuda_nccl_version).
        type: str
      acceptance_nccl_environment:
        description: Variables for the ranks, such as C(NCCL_SOCKET_IFNAME). NCCL also reads C(/etc/nccl.conf).
        type: dict
        default: {}
      acceptance_nccl_timeout:
        description: Seconds after which a rank counts as hung, from 1 to 3600. A large fleet gets more, for starting its ranks.
        type: int
        default: 180
