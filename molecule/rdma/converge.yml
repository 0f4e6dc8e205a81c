---
- name: Get a node with InfiniBand ready
  hosts: gpu_nodes
  gather_facts: false
  become: true
  roles:
    - role: gpufleet.stack.rdma
