---
- name: Build a cluster of two
  hosts: gpu_nodes
  gather_facts: false
  become: true
  roles:
    - role: gpufleet.stack.kubernetes
