---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [health]
  when: _gpufleet_purpose is not defined

- name: Let the cluster's nodes count how many of them are out
  gpufleet.stack.health_tally:
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
  # sshd allows ten sessions on a connection.
  throttle: 8
  when: gpufleet_plan.health.tally

- name: Install gpufleet-health, and see it run
  gpufleet.stack.health_watch:
