---
# The one place where a node is rebooted.
- name: Stop, since no reboot is allowed
  gpufleet.stack.refuse:
    id: "{{ _nvidia_driver_reboot_reason.id }}"
    message: "{{ _nvidia_driver_reboot_reason.message }}"
    fix: Reboot the node and run again, or set gpufleet_allow_reboot to true.
  when: not gpufleet_plan.settings.gpufleet_allow_reboot

- name: Reboot
  ansible.builtin.reboot:
    reboot_timeout: "{{ gpufleet_plan.settings.gpufleet_reboot_timeout }}"
