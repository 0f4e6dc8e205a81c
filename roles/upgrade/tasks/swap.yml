---
- name: Repair a node that has no working driver, as site would
  ansible.builtin.include_role:
    name: gpufleet.stack.nvidia_driver
    rolespec_validate: false
  when: gpufleet_plan.upgrade.work.old is none

- name: Install the other driver
  ansible.builtin.include_tasks: swap_driver.yml
  when: gpufleet_plan.upgrade.work.swaps

- name: Boot the new kernel
  ansible.builtin.include_tasks: swap_kernel.yml
  when: gpufleet_plan.upgrade.work.kernel is not none and _upgrade_side == 'new'

- name: Load the driver
  ansible.builtin.include_role:
    name: gpufleet.stack.nvidia_driver
    tasks_from: load
    rolespec_validate: false
  vars:
    _nvidia_driver_side: "{{ gpufleet_plan.upgrade.sides[_upgrade_side] }}"  # noqa: var-naming[no-role-prefix]
  when: gpufleet_plan.upgrade.work.old is not none and _upgrade_driver.managed

- name: Set the module's parameters
  ansible.builtin.include_role:
    name: gpufleet.stack.nvidia_driver
    tasks_from: parameters
    rolespec_validate: false
  when: gpufleet_plan.module_params is not none and _upgrade_side == 'new'

- name: Apply the inventory's GPU settings, before anything holds the GPUs again
  ansible.builtin.include_role:
    name: gpufleet.stack.gpu_settings
    rolespec_validate: false
  when: "'gpu_settings' in gpufleet_plan.upgrade.proves and _upgrade_side == 'new'"

- name: Restore the modules, the GPUs' settings and the services that the proofs need
  gpufleet.stack.gpu_holders:
    state: restored

- name: Tell Slurm of the GPUs as they are now
  ansible.builtin.include_role:
    name: gpufleet.stack.slurm
    rolespec_validate: false
  when: "'slurm' in gpufleet_plan.upgrade.proves"

- name: Renew the CDI spec
  gpufleet.stack.nvidia_cdi:
    readers: "{{ gpufleet_plan.upgrade.cdi_readers }}"
  when: gpufleet_plan.upgrade.cdi_readers is not none

- name: Label the node anew, and wait until the cluster offers its GPUs again
  ansible.builtin.include_role:
    name: gpufleet.stack.k8s_device_plugin
    rolespec_validate: false
  when: gpufleet_plan.device_plugin is not none and 'device_plugin' in gpufleet_plan.upgrade.proves

- name: Prove the node
  ansible.builtin.include_role:
    name: gpufleet.stack.verify
    rolespec_validate: false
  vars:
    _verify_only: "{{ gpufleet_plan.upgrade.proves }}"  # noqa: var-naming[no-role-prefix]

- name: Fail if a proof has
  gpufleet.stack.require_proofs:

- name: Fail if a GPU could not be tried
  gpufleet.stack.require_proofs:
    none: busy

- name: Start the other services again
  gpufleet.stack.gpu_holders:
    state: returned

- name: Restart or name the containers that hold the former driver's libraries
  gpufleet.stack.stale_containers:
    restart: "{{ gpufleet_plan.settings.container_engine_allow_restart }}"
    restart_jupyter: "{{ gpufleet_plan.settings.jupyter_allow_restart }}"
  register: _upgrade_containers
  when: ansible_facts.gpufleet_facts.gpu_node.containers.engines | length > 0

- name: Note those that are left
  gpufleet.stack.record:
    result: "{{ _upgrade_containers }}"
  when: _upgrade_containers.findings | default([]) | length > 0

- name: Run the site's own check
  ansible.builtin.include_tasks: "{{ gpufleet_plan.settings.gpufleet_upgrade_check_tasks }}"
  when: gpufleet_plan.settings.gpufleet_upgrade_check_tasks is not none
