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

- name: Check that they can run for one node at a time
  gpufleet.stack.refuse:
    id: setting-invalid
    message: "{{ gpufleet_plan.settings[item] }} uses pause or add_host, which Ansible runs only for all hosts at once."
    fix: To wait, use wait_for with a timeout.
  loop: [gpufleet_upgrade_drain_tasks, gpufleet_upgrade_check_tasks, gpufleet_upgrade_return_tasks]
  when:
    - gpufleet_plan.settings[item] is not none
    - lookup('ansible.builtin.file', gpufleet_plan.settings[item]) is search('(^|[-{,])\s*"?(ansible[.]builtin[.])?(pause|add_host)"?:(\s|$)', multiline=true)

- name: Stage the upgrade
  ansible.builtin.include_tasks: stage.yml
  vars:
    _gpufleet_purpose: upgrade  # noqa: var-naming[no-role-prefix]
  when: gpufleet_plan.upgrade is not none and not ansible_check_mode

- name: Enter the node for the rollout
  when: gpufleet_plan.upgrade is not none and not gpufleet_plan.settings.gpufleet_upgrade_stage_only
  block:
    - name: See what a drain would wait for
      ansible.builtin.include_role:
        name: gpufleet.stack.preflight
        tasks_from: jobs
        rolespec_validate: false
      vars:
        _preflight_schedulers: "{{ gpufleet_plan.schedulers }}"  # noqa: var-naming[no-role-prefix]
      when: gpufleet_plan.schedulers | length > 0

    - name: See which processes use the GPUs
      gpufleet.stack.gpu_holders:
        state: looked
        services: "{{ gpufleet_plan.settings.gpufleet_upgrade_stop_services }}"
      check_mode: false
      register: _upgrade_holders

    - name: Note them
      gpufleet.stack.record:
        reached: staged
        jobs: "{{ _upgrade_holders.jobs }}"
