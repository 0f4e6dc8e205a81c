---
- name: Remove what gpufleet installed, and restore what it edited
  hosts: "{{ groups | gpufleet.stack.fleet_hosts }}"
  gather_facts: false
  become: true
  # The tags that are given choose among the components.
  tags: [always]
  vars:
    _gpufleet_purpose: uninstall
  tasks:
    - name: Refuse tags that select nothing  # noqa: run-once[task]
      gpufleet.stack.check_tags:
        others: []
      run_once: true
      when: ansible_run_tags | list != ['all'] or ansible_skip_tags | length > 0

    - name: Observe, refuse or remove
      block:
        - name: Uninstall
          ansible.builtin.import_role:
            name: gpufleet.stack.uninstall
            rolespec_validate: false

      rescue:
        - name: Note why the node stopped
          ansible.builtin.import_tasks: tasks/stopped.yml

    - name: Report
      ansible.builtin.import_role:
        name: gpufleet.stack.report
        rolespec_validate: false
