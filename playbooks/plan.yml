---
- name: Plan the saved nodes again, without contacting them
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Refuse tags that select nothing  # noqa: run-once[task]
      gpufleet.stack.check_tags:
      run_once: true
      when: ansible_run_tags | list != ['all'] or ansible_skip_tags | length > 0
      tags: [always]

    - name: Plan and report
      gpufleet.stack.replan:
        purpose: "{{ gpufleet_plan_for | default('site') }}"
