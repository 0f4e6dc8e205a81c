---
- name: Download it
  ansible.builtin.include_role:
    name: gpufleet.stack.nvidia_driver
    tasks_from: fetch
    rolespec_validate: false
  vars:
    _nvidia_driver_side: "{{ gpufleet_plan.upgrade.sides[_upgrade_side] }}"  # noqa: var-naming[no-role-prefix]

- name: Pin the packages in use again, or the next apt run would move them
  ansible.builtin.include_role:
    name: gpufleet.stack.nvidia_driver
    tasks_from: pin
    rolespec_validate: false
  vars:
    _nvidia_driver_side: "{{ gpufleet_plan.upgrade.sides.old }}"  # noqa: var-naming[no-role-prefix]
  when: _upgrade_side == 'new' and _upgrade_driver.method == 'package' and _upgrade_driver.remove is none

- name: Unpack and compile it
  gpufleet.stack.nvidia_stage:
    src: "{{ _upgrade_driver.installer }}"
    version: "{{ _upgrade_driver.version }}"
    flavor: "{{ _upgrade_driver.flavor }}"
    installed: "{{ _upgrade_side == 'old' }}"
    kernels: "{{ gpufleet_plan.upgrade.kernels if _upgrade_side == 'new' else [] }}"
    extra_flags: "{{ gpufleet_plan.settings.nvidia_driver_installer_flags }}"
    ignore_compiler_mismatch: "{{ gpufleet_plan.kernel.ignore_mismatch }}"
  when: _upgrade_driver.method == 'runfile'

- name: Compile the sources that its packages hold
  gpufleet.stack.nvidia_package_stage:
    src: "{{ _upgrade_driver.staged_packages }}"
    version: "{{ _upgrade_driver.version }}"
    flavor: "{{ _upgrade_driver.flavor }}"
    installed: "{{ _upgrade_side == 'old' }}"
    kernels: "{{ gpufleet_plan.upgrade.kernels if _upgrade_side == 'new' else [] }}"
  when: _upgrade_driver.method == 'package'
