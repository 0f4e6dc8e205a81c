---
- name: Have the modules, device nodes and daemons come back after a reboot
  gpufleet.stack.managed_files:
    component: driver
    files: "{{ _nvidia_driver_side.driver.boot_files }}"
    claim: {units: "{{ _nvidia_driver_side.driver.own_units }}"}

- name: Load the driver and start its daemons
  gpufleet.stack.nvidia_modules:
    version: "{{ _nvidia_driver_side.driver.version }}"
    services: "{{ _nvidia_driver_side.driver.services }}"
    companions: "{{ _nvidia_driver_side.driver.companions }}"
  register: _nvidia_driver_loaded

- name: Reboot, since the kernel will not let go of the old driver
  ansible.builtin.include_tasks: reboot.yml
  vars:
    _nvidia_driver_reboot_reason:
      id: reboot-required
      message: The kernel will not unload driver {{ ansible_facts.gpufleet_facts.nvidia_driver.loaded_version }}.
  when: _nvidia_driver_loaded.reboot_required

- name: Hold every package of the driver at its version
  ansible.builtin.include_tasks: hold.yml
  when: _nvidia_driver_side.driver.holds_packages and not ansible_check_mode
