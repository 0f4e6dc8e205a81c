---
- name: Stage the upgrade on every node, while jobs run
  hosts: "{{ groups | gpufleet.stack.fleet_hosts }}"
  gather_facts: false
  become: true
  vars:
    _gpufleet_purpose: upgrade
  tasks:
    - name: Refuse tags that select nothing  # noqa: run-once[task]
      gpufleet.stack.check_tags:
      run_once: true
      when: ansible_run_tags | list != ['all'] or ansible_skip_tags | length > 0
      tags: [always]

    - name: Plan and stage
      block:
        - name: Refuse what cannot work
          ansible.builtin.import_role: {name: gpufleet.stack.preflight, rolespec_validate: false}

        - name: Leave a report behind, in case the run is cut short
          ansible.builtin.include_role: {name: gpufleet.stack.report, tasks_from: unfinished}
          when: gpufleet_plan.upgrade is not none and not ansible_check_mode

        - name: Download and compile
          ansible.builtin.include_role: {name: gpufleet.stack.upgrade, rolespec_validate: false}
      rescue:
        - name: Note why the node stopped
          ansible.builtin.import_tasks: tasks/stopped.yml

    - name: Arrange the rollout  # noqa: run-once[task]
      gpufleet.stack.upgrade_rollout:
      run_once: true
      delegate_to: localhost
      delegate_facts: true

# Each node goes at its own pace, and keeps its fork until it is through.
- name: Drain, swap, prove and return
  hosts: "{{ hostvars.localhost.ansible_facts.gpufleet_rollout | default([]) | join(',') or '!all' }}"
  strategy: ansible.builtin.host_pinned
  gather_facts: false
  become: true
  vars:
    _gpufleet_purpose: upgrade
  tasks:
    - name: Take the node's turn
      ansible.builtin.include_role: {name: gpufleet.stack.upgrade, tasks_from: turn, rolespec_validate: false}

- name: Report
  hosts: "{{ groups | gpufleet.stack.fleet_hosts }}"
  gather_facts: false
  become: true
  vars:
    _gpufleet_purpose: upgrade
  tasks:
    - name: Let other runs at the node again
      gpufleet.stack.upgrade_state:
        step: released
      when: "'claimed' in ansible_facts.gpufleet_run.reached | default([])"
      failed_when: false

    - name: Report
      ansible.builtin.import_role: {name: gpufleet.stack.report, rolespec_validate: false}
