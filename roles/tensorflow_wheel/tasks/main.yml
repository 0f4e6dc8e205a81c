---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [tensorflow]
    _preflight_first: [cuda]
  when: _gpufleet_purpose is not defined

- name: Bring conda to a node that has none
  ansible.builtin.include_tasks: micromamba.yml
  when: gpufleet_plan.tensorflow.micromamba is not none

- name: Compile TensorFlow once for the fleet
  ansible.builtin.include_role:
    name: gpufleet.stack.build_once
    rolespec_validate: false
  vars:
    _build_once_orders: "{{ gpufleet_plan.tensorflow.wheels }}"
    _build_once_host: "{{ gpufleet_plan.settings.tensorflow_wheel_build_host }}"
  when: _build_once_orders | length > 0

- name: Make each environment once, and unpack it
  ansible.builtin.include_role:
    name: gpufleet.stack.build_once
    rolespec_validate: false
  vars:
    _build_once_orders: "{{ gpufleet_plan.tensorflow.builds }}"
  when: _build_once_orders | length > 0

- name: Put the environments to use that do not wait for Horovod
  gpufleet.stack.training_environment:
    environments: "{{ gpufleet_plan.tensorflow.ready }}"
  when: gpufleet_plan.tensorflow.ready | length > 0

- name: Write the modulefiles
  gpufleet.stack.managed_files:
    component: tensorflow
    files: "{{ gpufleet_plan.modulefiles.tensorflow }}"
    replace: false
  when: gpufleet_plan.modulefiles is not none
