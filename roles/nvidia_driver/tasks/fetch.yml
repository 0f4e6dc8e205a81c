---
- name: Download the installer and check it
  gpufleet.stack.download:
    artifact: "{{ gpufleet_plan.driver.artifact }}"
  register: _nvidia_driver_installer
  when: gpufleet_plan.driver.method == 'runfile'

- name: Download Fabric Manager, without which the driver is of no use here
  gpufleet.stack.download:
    artifact: "{{ item }}"
  loop: "{{ [gpufleet_plan.fabric_manager.artifact, gpufleet_plan.fabric_manager.nvlsm] | select | list }}"
  loop_control:
    label: "{{ item.name }}"
  when: gpufleet_plan.fabric_manager is not none

- name: Make sure that nothing else needs the driver's packages
  gpufleet.stack.packages:
    names: "{{ ansible_facts.gpufleet_facts.nvidia_driver.package_set }}"
    component: driver
    state: absent
    may_remove: [glx-*, update-glx]
    download_only: true
  when: gpufleet_plan.driver.remove == 'package' and not ansible_check_mode

- name: Fetch the packages
  when: gpufleet_plan.driver.method == 'package'
  block:
    - name: Add NVIDIA's repository, with its key checked
      gpufleet.stack.repository:
        repository: "{{ gpufleet_plan.driver.packages.repository }}"
        component: driver
      when: gpufleet_plan.driver.packages.repository is not none

    - name: Pin the version
      ansible.builtin.import_tasks: pin.yml

    - name: Download the packages
      gpufleet.stack.packages:
        names: "{{ gpufleet_plan.driver.packages.names }}"
        component: driver
        missing: "{{ gpufleet_plan.driver.packages.missing }}"
        download_only: true
        copy_to: "{{ gpufleet_plan.driver.staged_packages | default(omit) }}"
      when: gpufleet_plan.driver.previous is not none
