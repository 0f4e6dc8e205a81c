---
- name: Unload the previous driver
  gpufleet.stack.nvidia_modules:
    state: unloaded
  when: _nvidia_driver_side.driver.previous is not none

# The driver goes last: while it is there, the next run still knows that there is something to remove.
- name: Remove what came with a .run file
  when: _nvidia_driver_side.driver.remove == 'runfile'
  block:
    - name: Remove its units and links
      gpufleet.stack.managed_files:
        component: driver
        files: "{{ _nvidia_driver_side.driver.runfile_leftovers.files }}"

    - name: Remove its Fabric Manager
      gpufleet.stack.archive_tree:
        dest: "{{ item }}"
        component: driver
        state: absent
      loop: "{{ _nvidia_driver_side.driver.runfile_leftovers.trees }}"

    - name: Remove its driver
      gpufleet.stack.nvidia_runfile:
        state: absent

- name: Pin the version
  ansible.builtin.import_tasks: pin.yml

- name: Install the driver's packages
  gpufleet.stack.packages:
    names: "{{ _nvidia_driver_side.driver.packages.names }}"
    component: driver
    along: "{{ ansible_facts.gpufleet_facts.nvidia_driver.package_set | product([_nvidia_driver_side.driver.version]) | map('join', '=') }}"
    may_remove: "{{ ansible_facts.gpufleet_facts.nvidia_driver.package_set }}"
    missing: "{{ _nvidia_driver_side.driver.packages.missing }}"
    start_services: false
    hold: true
