---
- name: Serve Jupyter on loopback
  hosts: gpu_nodes
  gather_facts: false
  become: true
  roles:
    - role: gpufleet.stack.jupyter
