---
- name: Remove the packaged driver
  ansible.builtin.include_tasks: remove_packages.yml
  when: gpufleet_plan.driver.remove == 'package'

- name: Install the driver
  gpufleet.stack.nvidia_runfile:
    src: "{{ gpufleet_plan.driver.installer }}"
    version: "{{ gpufleet_plan.driver.version }}"
    flavor: "{{ gpufleet_plan.driver.flavor }}"
    compiler: "{{ omit if gpufleet_plan.kernel.compiler_is_default else gpufleet_plan.kernel.compiler }}"
    ignore_compiler_mismatch: "{{ gpufleet_plan.kernel.ignore_mismatch }}"
    force: "{{ gpufleet_plan.driver.force }}"
    extra_flags: "{{ gpufleet_plan.kernel.installer_flags + gpufleet_plan.settings.nvidia_driver_installer_flags }}"
