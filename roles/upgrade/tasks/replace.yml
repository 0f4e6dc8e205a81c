---
# How site replaces a working driver: the steps of upgrade, on a node that is idle and in no cluster.
- name: Replace the driver, and go back if the new one fails
  vars:
    _gpufleet_purpose: site  # noqa: var-naming[no-role-prefix]
  block:
    - name: Stage both drivers
      ansible.builtin.include_tasks: stage.yml

    - name: Swap and prove
      ansible.builtin.include_tasks: drain_to_return.yml
  always:
    - name: Let other runs at the node again
      gpufleet.stack.upgrade_state:
        step: released
      when: "'claimed' in ansible_facts.gpufleet_run.reached | default([])"

- name: Stop a node that is back on its old driver
  gpufleet.stack.refuse:
    findings: "{{ ansible_facts.gpufleet_run.events | selectattr('severity', 'eq', 'error') | list }}"
  when: "'upgraded' not in ansible_facts.gpufleet_run.reached"
