---
- name: Observe the node and plan
  gpufleet.stack.examine:
    purpose: "{{ _gpufleet_purpose | default(_preflight_purpose) | default('site') }}"
    components: "{{ _preflight_components | default(omit) }}"
  register: _preflight_examined

- name: See whether a member that needs a drain has had one
  ansible.builtin.include_tasks: drained.yml
  when: ansible_facts.gpufleet_run.purpose == 'site' and 'upgrade-required' in _preflight_examined.errors | map(attribute='id')

- name: Stop a node that cannot go on
  gpufleet.stack.refuse:
    findings: "{{ _preflight_examined.errors }}"
  when: _preflight_examined.errors | length > 0

- name: Hand the plan to the other roles
  ansible.builtin.set_fact:
    gpufleet_plan: "{{ _preflight_examined.ansible_facts.gpufleet_run.plan }}"  # noqa: var-naming[no-role-prefix]

- name: Ask whether the long builds can be done
  ansible.builtin.include_role:
    name: gpufleet.stack.build_once
    tasks_from: rehearse
    rolespec_validate: false
  when:
    - ansible_facts.gpufleet_run.purpose == 'site'
    - gpufleet_plan.missing_environments | length > 0
