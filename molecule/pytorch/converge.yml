---
- name: Make the PyTorch that fits a V100
  hosts: gpu_nodes
  gather_facts: false
  become: true
  roles:
    - role: gpufleet.stack.pytorch
