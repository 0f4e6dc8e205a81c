---
- name: Prove that the fleet's GPUs compute
  hosts: "{{ groups | gpufleet.stack.fleet_hosts }}"
  gather_facts: false
  become: true
  # The tags that are given choose among the components.
  tags: [always]
  vars:
    _gpufleet_purpose: verify
  tasks:
    - name: Refuse tags that select nothing  # noqa: run-once[task]
      gpufleet.stack.check_tags:
        others: [verify]
      run_once: true
      when: ansible_run_tags | list != ['all'] or ansible_skip_tags | length > 0

    - name: Observe and prove
      block:
        - name: Observe the node
          ansible.builtin.import_role:
            name: gpufleet.stack.preflight
            rolespec_validate: false

        - name: Run the proofs
          ansible.builtin.include_role:
            name: gpufleet.stack.verify
            rolespec_validate: false
          vars:
            _verify_only: "{{ ansible_facts.gpufleet_run.selected }}"
          when: not ansible_check_mode

      rescue:
        - name: Note why the node stopped
          ansible.builtin.import_tasks: tasks/stopped.yml

    - name: Report
      ansible.builtin.import_role:
        name: gpufleet.stack.report
        rolespec_validate: false
