---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_purpose: upgrade
  when: _gpufleet_purpose is not defined

- name: Check that the site's own tasks are there
  gpufleet.stack.refuse:
    id: setting-invalid
    message: "{{ item }} names {{ gpufleet_plan.settings[item] }}, which is not the absolute path of a file."
  loop: [gpufleet_upgrade_drain_tasks, gpufleet_upgrade_check_tasks, gpufleet_upgrade_return_tasks]
  when:
    - gpufleet_plan.settings[item] is not none
    - gpufleet_plan.settings[item] is not abs or gpufleet_plan.settings[item] is not file

- name: Stage the upgrade
  ansible.builtin.include_tasks: stage.yml
  vars:
    _gpufleet_purpose: upgrade  # noqa: var-naming[no-role-prefix]
  when: gpufleet_plan.upgrade is not none and not ansible_check_mode
