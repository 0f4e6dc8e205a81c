---
- name: Blacklist nouveau and nova
  gpufleet.stack.managed_files:
    component: driver
    files:
      - path: /etc/modprobe.d/gpufleet-nouveau.conf
        content: "{{ lookup('ansible.builtin.file', 'nouveau.conf', rstrip=false) }}"

- name: Put the blacklist into the initramfs
  gpufleet.stack.initramfs:
    newer_than: [/etc/modprobe.d/gpufleet-nouveau.conf]

- name: Reboot to be rid of them
  ansible.builtin.include_tasks: evict.yml
  vars:
    _nvidia_driver_reboot_reason:
      id: "{{ 'nouveau-bound' if 'nouveau' in gpufleet_plan.driver.evict else 'other-driver-bound' }}"
      message: The module {{ gpufleet_plan.driver.evict[0] }} is loaded, and only a reboot gets rid of it.
  when: gpufleet_plan.driver.evict | length > 0
