---
- name: Pass or fail each node
  hosts: "{{ groups | gpufleet.stack.fleet_hosts }}:{{ '&gpu_nodes' if 'gpu_nodes' in groups else '&all' }}"
  gather_facts: false
  become: true
  tasks:
    - name: Refuse tags that select nothing  # noqa: run-once[task]
      gpufleet.stack.check_tags:
      run_once: true
      when: ansible_run_tags | list != ['all'] or ansible_skip_tags | length > 0
      tags: [always]

    - name: Test and judge
      ansible.builtin.import_role:
        name: gpufleet.stack.acceptance
        rolespec_validate: false
