---
argument_specs:
  main:
    short_description: Get a node ready for InfiniBand, RoCE or EFA
    description:
      - Installs the distribution's rdma-core unless the site has OFED, lets jobs lock memory, and loads C(nvidia-peermem) where dma-buf cannot work.
      - It restarts nothing, and does nothing on a node without an adapter.
    examples: |
      - name: Get the nodes ready for RDMA
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.rdma
    options: {}
