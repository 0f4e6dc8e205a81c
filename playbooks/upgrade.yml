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

    - name: Choose the canaries and batches  # noqa: run-once[task]
      gpufleet.stack.upgrade_rollout:
      run_once: true
      delegate_to: localhost
      delegate_facts: true

- name: Drain, swap, prove and return, a batch at a time
  hosts: "{{ _gpufleet_rollout.hosts | default([]) | join(',') or '!all' }}"
  serial: "{{ _gpufleet_rollout.sizes | default(1) }}"
  gather_facts: false
  become: true
  vars:
    _gpufleet_purpose: upgrade
    _gpufleet_rollout: "{{ hostvars.localhost.ansible_facts.gpufleet_rollout }}"
  tasks:
    - name: Upgrade the node, or say why not
      block:
        - name: Upgrade the node
          ansible.builtin.include_role: {name: gpufleet.stack.upgrade, tasks_from: turn}
      rescue:
        - name: Note why the node stopped
          ansible.builtin.import_tasks: tasks/stopped.yml

    - name: Count the batch's failures  # noqa: run-once[task]
      gpufleet.stack.upgrade_rollout:
        after: "{{ _gpufleet_rollout }}"
      run_once: true
      delegate_to: localhost
      delegate_facts: true

- name: Report
  hosts: "{{ groups | gpufleet.stack.fleet_hosts }}"
  gather_facts: false
  become: true
  tasks:
    - name: Let other runs at the node again
      gpufleet.stack.upgrade_state:
        step: released
      when: "'claimed' in ansible_facts.gpufleet_run.reached | default([])"
      failed_when: false

    - name: Report
      ansible.builtin.import_role: {name: gpufleet.stack.report, rolespec_validate: false}
