---
- name: Check all that the nodes' plans would fetch, changing nothing
  hosts: "{{ groups | gpufleet.stack.fleet_hosts }}"
  gather_facts: false
  vars:
    _gpufleet_purpose: doctor
  tasks:
    - name: Refuse tags that select nothing  # noqa: run-once[task]
      gpufleet.stack.check_tags:
      run_once: true
      when: ansible_run_tags | list != ['all'] or ansible_skip_tags | length > 0
      tags: [always]

    - name: Examine the node, as root if it allows that
      gpufleet.stack.examine:
        purpose: doctor
      become: true

    - name: Fetch each source, and compare  # noqa: run-once[task]
      gpufleet.stack.source_check:
      run_once: true
      delegate_to: localhost
