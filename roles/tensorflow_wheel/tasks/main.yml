---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [tensorflow]
    _preflight_first: [cuda]
  when: _gpufleet_purpose is not defined

- name: Compile TensorFlow once for the fleet
  ansible.builtin.include_role:
    name: gpufleet.stack.build_once
    rolespec_validate: false
  vars:
    _build_once_orders: "{{ gpufleet_plan.missing_wheels }}"
    _build_once_host: "{{ gpufleet_plan.settings.tensorflow_wheel_build_host }}"
  when: _build_once_orders | length > 0

- name: Make the environments
  ansible.builtin.include_role:
    name: gpufleet.stack.build_once
    tasks_from: environments
    rolespec_validate: false
  vars:
    _build_once_framework: tensorflow
