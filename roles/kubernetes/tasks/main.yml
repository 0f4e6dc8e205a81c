---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [kubernetes]
    _preflight_first: "{{ ['container_engine', 'nvidia_container_toolkit'] if gpufleet_plan.containers else [] }}"
  when: _gpufleet_purpose is not defined

# The first control plane goes ahead alone. If it fails, the others stop before Kubernetes is installed on them.
- name: Build the cluster
  ansible.builtin.include_tasks: init.yml
  when: gpufleet_plan.kubernetes is not none and gpufleet_plan.kubernetes.step == 'init'

- name: Join the cluster
  ansible.builtin.include_tasks: join.yml
  when: gpufleet_plan.kubernetes is not none and gpufleet_plan.kubernetes.step == 'join'

- name: Keep a member as it should be
  ansible.builtin.include_tasks: member.yml
  when: gpufleet_plan.kubernetes is not none
