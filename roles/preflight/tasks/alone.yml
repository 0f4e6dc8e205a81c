---
# How a role starts when no playbook of ours has planned. _preflight_first names the roles that it builds on.
- name: Get ready for the role
  block:
    - name: Observe and plan
      ansible.builtin.import_tasks: main.yml

    - name: Apply the parts of that plan that come first
      ansible.builtin.include_role:
        name: gpufleet.stack.{{ _preflight_role }}
        rolespec_validate: false
      vars:
        _gpufleet_purpose: site  # noqa: var-naming[no-role-prefix]
      loop: "{{ _preflight_first | default([]) }}"
      loop_control:
        loop_var: _preflight_role
  rescue:
    - name: Report why the node stopped
      ansible.builtin.include_tasks: "{{ role_path }}/../report/tasks/stopped.yml"
