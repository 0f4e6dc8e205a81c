---
- name: Choose the driver
  ansible.builtin.import_tasks: choose_side.yml

- name: See which packages are installed now
  gpufleet.stack.observe:
  when: "'package' in (gpufleet_plan.driver.method, gpufleet_plan.driver.remove)"

- name: Remove the packaged driver
  ansible.builtin.include_role:
    name: gpufleet.stack.nvidia_driver
    tasks_from: remove_packages
    rolespec_validate: false
  when: gpufleet_plan.driver.remove == 'package'

- name: Swap in the staged driver
  gpufleet.stack.nvidia_swap:
    version: "{{ gpufleet_plan.driver.version }}"
    flavor: "{{ gpufleet_plan.driver.flavor }}"
    extra_flags: "{{ gpufleet_plan.settings.nvidia_driver_installer_flags }}"
    claim: "{{ gpufleet_plan.driver.claims }}"
    may_reboot: "{{ gpufleet_plan.settings.gpufleet_allow_reboot }}"
  when: gpufleet_plan.driver.method == 'runfile'

- name: Swap in the packaged driver
  when: gpufleet_plan.driver.method == 'package'
  block:
    - name: Have DKMS take the staged modules in place of a compile
      gpufleet.stack.nvidia_package_stage:
        state: offered
        version: "{{ gpufleet_plan.driver.version }}"
        flavor: "{{ gpufleet_plan.driver.flavor }}"

    - name: Install the driver's packages
      ansible.builtin.include_role:
        name: gpufleet.stack.nvidia_driver
        tasks_from: packages
        rolespec_validate: false
  always:
    - name: Let DKMS compile again
      gpufleet.stack.nvidia_package_stage:
        state: withdrawn

- name: Install Fabric Manager at the driver's version
  ansible.builtin.include_role:
    name: gpufleet.stack.nvidia_driver
    tasks_from: fabric_manager
    rolespec_validate: false
  when: gpufleet_plan.fabric_manager is not none
