---
- name: Describe the GPUs to Slurm
  hosts: gpu_nodes
  gather_facts: false
  become: true
  roles:
    - role: gpufleet.stack.slurm
