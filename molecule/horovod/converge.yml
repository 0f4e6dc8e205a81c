---
- name: Install Horovod on two nodes that trust each other
  hosts: gpu_nodes
  gather_facts: false
  become: true
  vars:
    horovod_user: alice
    horovod_ssh_trust: true
  roles:
    - role: gpufleet.stack.horovod
