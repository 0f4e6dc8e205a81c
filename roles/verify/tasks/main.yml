---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_purpose: verify
  when: _gpufleet_purpose is not defined

- name: Examine and prove
  block:
    - name: Examine the node again, as the run has left it
      gpufleet.stack.examine:
        purpose: verify
        components: "{{ _verify_components }}"
        again: true
      register: _verify_examined
      when: ansible_facts.gpufleet_run.purpose != 'verify'

    - name: Stop a node that has a fault
      gpufleet.stack.refuse:
        findings: "{{ _verify_examined.errors }}"
      when: _verify_examined.errors | default([]) | length > 0

    - name: Prove it
      ansible.builtin.import_tasks: proofs.yml

    - name: Stop a node whose proof has failed, in a play that may have no report to do that
      gpufleet.stack.require_proofs:
      when: _gpufleet_purpose is not defined
  rescue:
    - name: Report why the node stopped
      ansible.builtin.include_tasks: "{{ role_path }}/../report/tasks/stopped.yml"
