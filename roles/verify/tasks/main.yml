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

    - name: Prove the GPUs on the host
      ansible.builtin.import_tasks: host.yml
      when: ansible_facts.gpufleet_facts.nvidia_gpus | length > 0 and gpufleet_plan.host_computes

    - name: Prove the GPUs in containers
      ansible.builtin.include_tasks: containers.yml
      when:
        - "'containers' in _verify_components"
        - gpufleet_plan.containers is not none and ansible_facts.gpufleet_facts.nvidia_gpus | length > 0

    - name: Run the further proofs
      ansible.builtin.include_tasks: further.yml
      when: >-
        gpufleet_plan.components | difference(['driver', 'cuda', 'containers']) | length > 0
        or gpufleet_plan.settings.verify_burn_in

    - name: Stop a node whose proof has failed, in a play that may have no report to do that
      gpufleet.stack.require_proofs:
      when: _gpufleet_purpose is not defined
  rescue:
    - name: Report why the node stopped
      ansible.builtin.include_tasks: "{{ role_path }}/../report/tasks/stopped.yml"
