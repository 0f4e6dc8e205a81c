---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [driver]
    _preflight_first: "{{ ['epel', 'kernel_headers', 'dkms'] if gpufleet_plan.kernel.build else [] }}"
  when: _gpufleet_purpose is not defined

- name: Set up the driver
  block:
    - name: Sign, repair, install or replace the driver
      ansible.builtin.include_tasks: change.yml
      when: >-
        gpufleet_plan.driver.action == 'install' or gpufleet_plan.replaces_driver
        or gpufleet_plan.driver.stale_dkms or gpufleet_plan.kernel.signing is not none

    - name: Keep nouveau off the GPUs
      ansible.builtin.include_tasks: nouveau.yml
      when:
        - gpufleet_plan.driver.action != 'install' or gpufleet_plan.replaces_driver
        - gpufleet_plan.driver.owned or gpufleet_plan.driver.evict | length > 0

    - name: Build the driver for the running kernel and the next
      gpufleet.stack.nvidia_dkms:
        version: "{{ gpufleet_plan.driver.version }}"
      when: gpufleet_plan.driver.builds_modules

    - name: Install Fabric Manager
      ansible.builtin.include_tasks: fabric_manager.yml
      when: gpufleet_plan.fabric_manager is not none

    - name: Load the driver, now and at every boot
      ansible.builtin.include_tasks: load.yml
      when: gpufleet_plan.driver.managed

    - name: Set the module's parameters
      ansible.builtin.include_tasks: parameters.yml
      when: gpufleet_plan.module_params is not none
  rescue:
    - name: Report why the node stopped
      ansible.builtin.include_tasks: "{{ role_path }}/../report/tasks/stopped.yml"
