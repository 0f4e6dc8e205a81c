---
- name: See which packages are installed now
  gpufleet.stack.observe:
  when: "'package' in (_upgrade_driver.method, _upgrade_driver.remove)"

- name: Remove the packaged driver
  ansible.builtin.include_role:
    name: gpufleet.stack.nvidia_driver
    tasks_from: remove_packages
    rolespec_validate: false
  vars:
    _nvidia_driver_side: "{{ gpufleet_plan.upgrade.sides[_upgrade_side] }}"  # noqa: var-naming[no-role-prefix]
  when: _upgrade_driver.remove == 'package'

- name: Swap in the staged driver
  gpufleet.stack.nvidia_swap:
    version: "{{ _upgrade_driver.version }}"
    flavor: "{{ _upgrade_driver.flavor }}"
    extra_flags: "{{ gpufleet_plan.settings.nvidia_driver_installer_flags }}"
    claim: "{{ _upgrade_driver.claims }}"
    may_reboot: "{{ gpufleet_plan.settings.gpufleet_allow_reboot }}"
  when: _upgrade_driver.method == 'runfile'

- name: Swap in the packaged driver
  when: _upgrade_driver.method == 'package'
  block:
    - name: Have DKMS take the staged modules in place of a compile
      gpufleet.stack.nvidia_package_stage:
        state: offered
        version: "{{ _upgrade_driver.version }}"
        flavor: "{{ _upgrade_driver.flavor }}"

    - name: Install the driver's packages
      ansible.builtin.include_role:
        name: gpufleet.stack.nvidia_driver
        tasks_from: packages
        rolespec_validate: false
      vars:
        _nvidia_driver_side: "{{ gpufleet_plan.upgrade.sides[_upgrade_side] }}"  # noqa: var-naming[no-role-prefix]
  always:
    - name: Let DKMS compile again
      gpufleet.stack.nvidia_package_stage:
        state: withdrawn

- name: Install Fabric Manager at the driver's version
  ansible.builtin.include_role:
    name: gpufleet.stack.nvidia_driver
    tasks_from: fabric_manager
    rolespec_validate: false
  vars:
    _nvidia_driver_side: "{{ gpufleet_plan.upgrade.sides[_upgrade_side] }}"  # noqa: var-naming[no-role-prefix]
  when: gpufleet_plan.upgrade.sides[_upgrade_side].fabric_manager is not none
