---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [pytorch]
  when: _gpufleet_purpose is not defined

- name: Make the environments
  ansible.builtin.include_role:
    name: gpufleet.stack.build_once
    tasks_from: environments
    rolespec_validate: false
  vars:
    _build_once_framework: pytorch
