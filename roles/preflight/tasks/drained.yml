---
# A scheduler that does not answer leaves the refusal as it is.
- name: Ask the node's schedulers
  ansible.builtin.import_tasks: jobs.yml
  vars:
    _preflight_schedulers: "{{ ansible_facts.gpufleet_facts.gpu_node.schedulers }}"
  ignore_errors: true  # noqa: ignore-errors

- name: Plan again for a node that is out of service and empty
  when: >-
    [_preflight_slurm, _preflight_kubernetes] | reject('skipped') | reject('failed')
    | rejectattr('in_service') | rejectattr('jobs') | list | length
    == ansible_facts.gpufleet_facts.gpu_node.schedulers | length
  block:
    - name: Observe the node and plan
      gpufleet.stack.examine:
        components: "{{ _preflight_components | default(omit) }}"
        drained: true
      register: _preflight_again

    - name: Go by that plan
      ansible.builtin.set_fact:
        _preflight_examined: "{{ _preflight_again }}"
