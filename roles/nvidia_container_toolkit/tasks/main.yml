---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [containers]
    _preflight_first: [container_engine]
  when: _gpufleet_purpose is not defined

- name: Install the toolkit
  ansible.builtin.include_tasks: install.yml
  when:
    - gpufleet_plan.containers.toolkit is not none
    - gpufleet_plan.containers.toolkit.packages | length > 0 or gpufleet_plan.containers.toolkit.leaves_nvidia_docker2

- name: Keep images from choosing their own GPUs, before the runtime becomes the pods' default
  gpufleet.stack.toolkit_mount_requests:
  when: gpufleet_plan.containers.toolkit is not none and gpufleet_plan.containers.toolkit.mount_requests

- name: Register the runtime with each engine
  ansible.builtin.include_role:
    name: gpufleet.stack.container_engine
    tasks_from: configure
    rolespec_validate: false
  when: gpufleet_plan.containers.toolkit is not none and gpufleet_plan.containers.configure | length > 0

- name: Renew the CDI spec
  gpufleet.stack.nvidia_cdi:
    readers: "{{ gpufleet_plan.containers.cdi.readers }}"
  when: gpufleet_plan.containers.cdi is not none and gpufleet_plan.containers.cdi.renew
