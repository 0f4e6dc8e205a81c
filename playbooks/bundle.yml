---
- name: Collect all that the saved nodes need, for a site without a network
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Refuse tags that select nothing  # noqa: run-once[task]
      gpufleet.stack.check_tags:
      run_once: true
      when: ansible_run_tags | list != ['all'] or ansible_skip_tags | length > 0
      tags: [always]

    - name: Make the bundle
      ansible.builtin.import_role:
        name: gpufleet.stack.bundle
        rolespec_validate: false
