---
- name: Install two toolkits and cuDNN
  hosts: gpu_nodes
  gather_facts: false
  become: true
  vars:
    cuda_version: "10.2"
    cuda_extra_versions: ["9.2"]
    cuda_cudnn_version: auto
  roles:
    - role: gpufleet.stack.cuda
