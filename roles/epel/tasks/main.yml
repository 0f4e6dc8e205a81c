---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [driver]
  when: _gpufleet_purpose is not defined

- name: Add EPEL, and on CentOS 7 the vault, with their keys checked
  gpufleet.stack.repository:
    repository: "{{ item }}"
    component: driver
  loop: "{{ gpufleet_plan.epel or [] }}"
  loop_control:
    label: "{{ item.name }}"
