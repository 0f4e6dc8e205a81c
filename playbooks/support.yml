---
- name: Make an archive of each node for a vendor's ticket
  hosts: "{{ groups | gpufleet.stack.fleet_hosts }}"
  gather_facts: false
  become: true
  tasks:
    - name: Refuse tags that select nothing  # noqa: run-once[task]
      gpufleet.stack.check_tags:
      run_once: true
      when: ansible_run_tags | list != ['all'] or ansible_skip_tags | length > 0
      tags: [always]

    - name: Make the archive
      ansible.builtin.import_role:
        name: gpufleet.stack.support
        rolespec_validate: false
