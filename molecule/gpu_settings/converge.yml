---
- name: Cap the power and divide a GPU
  hosts: gpu_nodes
  gather_facts: false
  become: true
  vars:
    gpu_settings_power_limit: 300 W
    gpu_settings_for: [{gpus: [1], mig: {3g.40gb: 2}}]
  roles:
    - role: gpufleet.stack.gpu_settings
