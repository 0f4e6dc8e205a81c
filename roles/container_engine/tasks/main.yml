---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [containers]
  when: _gpufleet_purpose is not defined

- name: Install and start the engines that are missing or stopped
  ansible.builtin.include_tasks: install.yml
  when: (gpufleet_plan.containers.install.engines + gpufleet_plan.containers.start) | length > 0

- name: Configure the engine of a node that gets no toolkit
  ansible.builtin.include_tasks: configure.yml
  when: gpufleet_plan.containers.toolkit is none and gpufleet_plan.containers.configure | length > 0
