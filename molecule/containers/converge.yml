---
- name: Give Docker the GPUs
  hosts: gpu_nodes
  gather_facts: false
  become: true
  roles:
    - role: gpufleet.stack.container_engine
    - role: gpufleet.stack.nvidia_container_toolkit
