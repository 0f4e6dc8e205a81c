---
- name: Make the JAX that fits a V100
  hosts: gpu_nodes
  gather_facts: false
  become: true
  vars:
    gpufleet_environments: [{name: jax, jax: auto, python: "3.11"}]
  roles:
    - role: gpufleet.stack.jax
