---
- name: Give DKMS a signing key that the kernel trusts
  ansible.builtin.include_tasks: signing.yml
  when: gpufleet_plan.kernel.signing is not none

- name: Clear stale DKMS trees, which stop every build
  gpufleet.stack.nvidia_dkms:
  when: gpufleet_plan.driver.stale_dkms

- name: Replace a driver that works
  ansible.builtin.include_role:
    name: gpufleet.stack.upgrade
    tasks_from: replace
    rolespec_validate: false
  when: gpufleet_plan.replaces_driver and not ansible_check_mode

- name: Download and install the driver
  ansible.builtin.include_tasks: install.yml
  when: gpufleet_plan.driver.action == 'install' and (ansible_check_mode or not gpufleet_plan.replaces_driver)
