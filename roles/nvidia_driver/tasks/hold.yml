---
- name: See which packages the driver came in
  gpufleet.stack.observe:

- name: Hold them
  gpufleet.stack.packages:
    names: "{{ ansible_facts.gpufleet_facts.nvidia_driver.package_set }}"
    component: driver
    hold: true
