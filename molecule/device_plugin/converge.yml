---
- name: Offer the GPUs to a cluster that exists
  hosts: gpu_nodes
  gather_facts: false
  become: true
  roles:
    - role: gpufleet.stack.k8s_device_plugin
