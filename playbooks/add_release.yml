---
- name: Add a release to the site's own catalog
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Refuse tags that select nothing  # noqa: run-once[task]
      gpufleet.stack.check_tags:
      run_once: true
      when: ansible_run_tags | list != ['all'] or ansible_skip_tags | length > 0
      tags: [always]

    - name: Read what NVIDIA publishes, and write the entries
      gpufleet.stack.add_release:
