---
- name: Make an environment with a released TensorFlow
  hosts: gpu_nodes
  gather_facts: false
  become: true
  roles:
    - role: gpufleet.stack.tensorflow_wheel
