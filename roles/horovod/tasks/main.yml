---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [horovod]
    _preflight_first: [cuda, openmpi, tensorflow_wheel]
  when: _gpufleet_purpose is not defined

- name: Build Horovod once for each environment
  ansible.builtin.include_role:
    name: gpufleet.stack.build_once
    rolespec_validate: false
  vars:
    _build_once_orders: "{{ gpufleet_plan.horovod.builds }}"
  when: _build_once_orders | length > 0

- name: Install it, and put the environments to use
  gpufleet.stack.training_environment:
    environments: "{{ gpufleet_plan.horovod.environments }}"

- name: Introduce the node to the others
  gpufleet.stack.mpi_peers:
    step: introduce

- name: Write the host file, and the SSH trust if it is wanted
  gpufleet.stack.mpi_peers:
    step: write
  register: _horovod_peers

- name: Note the nodes that it has not met
  gpufleet.stack.record:
    result: "{{ _horovod_peers }}"
  when: _horovod_peers.findings | default([]) | length > 0
