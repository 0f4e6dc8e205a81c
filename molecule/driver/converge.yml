---
- name: Install the driver on a node without kernel headers
  hosts: gpu_nodes
  gather_facts: false
  become: true
  vars:
    nvidia_driver_version: 580
  roles:
    - role: gpufleet.stack.epel
    - role: gpufleet.stack.kernel_headers
    - role: gpufleet.stack.dkms
    - role: gpufleet.stack.nvidia_driver
