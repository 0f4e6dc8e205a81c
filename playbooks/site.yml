---
- name: Take the fleet to proven GPU work
  hosts: "{{ groups | gpufleet.stack.fleet_hosts }}"
  gather_facts: false
  become: true
  vars:
    _gpufleet_purpose: site
  tasks:
    - name: Refuse tags that select nothing  # noqa: run-once[task]
      gpufleet.stack.check_tags:
        others: [verify]
      run_once: true
      when: ansible_run_tags | list != ['all'] or ansible_skip_tags | length > 0
      tags: [always]

    - name: Observe, plan, apply and prove
      block:
        - name: Refuse what cannot work
          ansible.builtin.import_role:
            name: gpufleet.stack.preflight
            rolespec_validate: false
          tags: [always]

        - name: Leave a report behind, in case the run is cut short
          ansible.builtin.include_role: {name: gpufleet.stack.report, tasks_from: unfinished, apply: {tags: [always]}}
          when: gpufleet_plan.changes | length > 0 and not ansible_check_mode
          tags: [always]

        - name: Apply the plan
          ansible.builtin.import_tasks: tasks/apply.yml

        - name: Prove that the GPUs compute
          ansible.builtin.include_role: {name: gpufleet.stack.verify, rolespec_validate: false, apply: {tags: [always]}}
          vars:
            _verify_only: "{{ ansible_facts.gpufleet_run.selected }}"
          when: not ansible_check_mode
          tags: [always, verify]

      rescue:
        - name: Note why the node stopped
          ansible.builtin.import_tasks: tasks/stopped.yml

    - name: Report
      ansible.builtin.import_role:
        name: gpufleet.stack.report
        rolespec_validate: false
      tags: [always]
