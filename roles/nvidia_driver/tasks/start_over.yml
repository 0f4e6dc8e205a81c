---
- name: Leave an upgrade to its next run, since it holds the node by its plan
  gpufleet.stack.refuse:
    id: kernel-update-blocked
    message: The reboot brought up kernel {{ ansible_facts.gpufleet_facts.gpu_node.kernel.release }}, for which nothing is ready.
    fix: Run the playbook again.
  when: gpufleet_plan.upgrade is not none

- name: Observe and plan again
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    rolespec_validate: false
  vars:
    _preflight_components: "{{ gpufleet_plan.components }}"  # noqa: var-naming[no-role-prefix]

- name: Install what a build for this kernel needs
  ansible.builtin.include_role:
    name: gpufleet.stack.{{ _nvidia_driver_role }}
    rolespec_validate: false
  vars:
    _gpufleet_purpose: site  # noqa: var-naming[no-role-prefix]
  loop: [epel, kernel_headers, dkms]
  loop_control:
    loop_var: _nvidia_driver_role

- name: Fetch the driver, which may be another release now
  ansible.builtin.include_tasks: fetch.yml
  when: gpufleet_plan.driver.action == 'install'
