---
# The caller sets _build_once_framework.
- name: Bring conda to a node that has none
  ansible.builtin.include_tasks: micromamba.yml
  when: gpufleet_plan[_build_once_framework].micromamba is not none

- name: Make each environment once, and unpack it
  ansible.builtin.include_tasks: main.yml
  vars:
    _build_once_orders: "{{ gpufleet_plan[_build_once_framework].builds }}"
  when: _build_once_orders | length > 0

- name: Put the environments to use that do not wait for Horovod
  gpufleet.stack.training_environment:
    environments: "{{ gpufleet_plan[_build_once_framework].ready }}"
    ignore_gpus: "{{ gpufleet_plan.settings.gpufleet_ignore_gpus }}"
  when: gpufleet_plan[_build_once_framework].ready | length > 0

- name: Write the modulefiles
  gpufleet.stack.managed_files:
    component: "{{ _build_once_framework }}"
    files: "{{ gpufleet_plan.modulefiles[_build_once_framework] }}"
    replace: false
  when: gpufleet_plan.modulefiles is not none
