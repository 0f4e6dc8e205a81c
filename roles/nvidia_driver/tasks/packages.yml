---
- name: Unload the previous driver
  gpufleet.stack.nvidia_modules:
    state: unloaded
  when: gpufleet_plan.driver.previous is not none

# The driver goes last: while it is there, the next run still knows that there is something to remove.
- name: Remove what came with a .run file
  when: gpufleet_plan.driver.remove == 'runfile'
  block:
    - name: Remove its units and links
      gpufleet.stack.managed_files:
        component: driver
        files: "{{ gpufleet_plan.driver.runfile_leftovers.files }}"

    - name: Remove its Fabric Manager
      gpufleet.stack.archive_tree:
        dest: "{{ item }}"
        component: driver
        state: absent
      loop: "{{ gpufleet_plan.driver.runfile_leftovers.trees }}"

    - name: Remove its driver
      gpufleet.stack.nvidia_runfile:
        state: absent

- name: Pin the version
  ansible.builtin.import_tasks: pin.yml

- name: Install the driver's packages
  gpufleet.stack.packages:
    names: "{{ gpufleet_plan.driver.packages.names }}"
    component: driver
    along: "{{ ansible_facts.gpufleet_facts.nvidia_driver.package_set | product([gpufleet_plan.driver.version]) | map('join', '=') }}"
    may_remove: "{{ ansible_facts.gpufleet_facts.nvidia_driver.package_set }}"
    missing: "{{ gpufleet_plan.driver.packages.missing }}"
    start_services: false
    hold: true
