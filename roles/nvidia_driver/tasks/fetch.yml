---
- name: Download the installer and check it
  gpufleet.stack.download:
    artifact: "{{ _nvidia_driver_side.driver.artifact }}"
  when: _nvidia_driver_side.driver.method == 'runfile'

- name: Download Fabric Manager, without which the driver is of no use here
  gpufleet.stack.download:
    artifact: "{{ item }}"
  loop: "{{ [_nvidia_driver_side.fabric_manager.artifact, _nvidia_driver_side.fabric_manager.nvlsm] | select | list }}"
  loop_control:
    label: "{{ item.name }}"
  when: _nvidia_driver_side.fabric_manager is not none

- name: Make sure that nothing else needs the driver's packages
  gpufleet.stack.packages:
    names: "{{ ansible_facts.gpufleet_facts.nvidia_driver.package_set }}"
    component: driver
    state: absent
    may_remove: [glx-*, update-glx]
    download_only: true
  when: _nvidia_driver_side.driver.remove == 'package' and not ansible_check_mode

- name: Fetch the packages
  when: _nvidia_driver_side.driver.method == 'package'
  block:
    - name: Add NVIDIA's repository, with its key checked
      gpufleet.stack.repository:
        repository: "{{ _nvidia_driver_side.driver.packages.repository }}"
        component: driver
      when: _nvidia_driver_side.driver.packages.repository is not none

    - name: Pin the version
      ansible.builtin.import_tasks: pin.yml

    - name: Download the packages
      gpufleet.stack.packages:
        names: "{{ _nvidia_driver_side.driver.packages.names }}"
        component: driver
        missing: "{{ _nvidia_driver_side.driver.packages.missing }}"
        download_only: true
        along: "{{ ansible_facts.gpufleet_facts.nvidia_driver.package_set | product([_nvidia_driver_side.driver.version]) | map('join', '=') }}"
        copy_to: "{{ _nvidia_driver_side.driver.staged_packages | default(omit) }}"
      when: _nvidia_driver_side.driver.previous is not none
