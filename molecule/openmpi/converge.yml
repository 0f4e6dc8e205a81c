---
- name: Build Open MPI once for two nodes
  hosts: gpu_nodes
  gather_facts: false
  become: true
  roles:
    - role: gpufleet.stack.openmpi
