---
- name: Choose the driver
  ansible.builtin.import_tasks: choose_side.yml

- name: Download it
  ansible.builtin.include_role:
    name: gpufleet.stack.nvidia_driver
    tasks_from: fetch
    rolespec_validate: false

- name: Pin the packages in use again, or the next apt run would move them
  when: _upgrade_side == 'new' and gpufleet_plan.driver.method == 'package' and gpufleet_plan.driver.remove is none
  block:
    - name: Choose the old driver
      ansible.builtin.set_fact:
        gpufleet_plan: "{{ gpufleet_plan | combine(gpufleet_plan.upgrade.sides.old) }}"  # noqa: var-naming[no-role-prefix]

    - name: Pin it
      ansible.builtin.include_role:
        name: gpufleet.stack.nvidia_driver
        tasks_from: pin
        rolespec_validate: false

- name: Unpack and compile it
  gpufleet.stack.nvidia_stage:
    src: "{{ _nvidia_driver_installer.path }}"
    version: "{{ gpufleet_plan.driver.version }}"
    flavor: "{{ gpufleet_plan.driver.flavor }}"
    installed: "{{ _upgrade_side == 'old' }}"
    kernels: "{{ gpufleet_plan.upgrade.kernels if _upgrade_side == 'new' else [] }}"
    extra_flags: "{{ gpufleet_plan.settings.nvidia_driver_installer_flags }}"
    ignore_compiler_mismatch: "{{ gpufleet_plan.kernel.ignore_mismatch }}"
  when: gpufleet_plan.driver.method == 'runfile'

- name: Compile the sources that its packages hold
  gpufleet.stack.nvidia_package_stage:
    src: "{{ _upgrade_driver.staged_packages }}"
    version: "{{ _upgrade_driver.version }}"
    flavor: "{{ _upgrade_driver.flavor }}"
    installed: "{{ _upgrade_side == 'old' }}"
    kernels: "{{ gpufleet_plan.upgrade.kernels if _upgrade_side == 'new' else [] }}"
  vars:
    _upgrade_driver: "{{ gpufleet_plan.upgrade.sides[_upgrade_side].driver }}"
  when: _upgrade_driver.method == 'package'
