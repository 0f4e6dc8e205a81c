---
- name: Choose the kernel for one boot only
  gpufleet.stack.default_kernel:
    release: "{{ gpufleet_plan.upgrade.work.kernel[_upgrade_side] }}"
    once: true
  register: _upgrade_kernel

- name: Boot it
  when: _upgrade_kernel.running != gpufleet_plan.upgrade.work.kernel[_upgrade_side]
  block:
    - name: Keep the other driver's modules out of the initramfs
      gpufleet.stack.initramfs:
        newer_than: ["/lib/modules/{{ gpufleet_plan.upgrade.work.kernel[_upgrade_side] }}/modules.dep"]
      when: gpufleet_plan.upgrade.work.swaps

    - name: Reboot
      ansible.builtin.include_role:
        name: gpufleet.stack.nvidia_driver
        tasks_from: reboot
        rolespec_validate: false
      vars:
        _nvidia_driver_reboot_reason:  # noqa: var-naming[no-role-prefix]
          id: reboot-required
          message: The node has to boot kernel {{ gpufleet_plan.upgrade.work.kernel[_upgrade_side] }}.

    - name: See which kernel came up
      gpufleet.stack.observe:

    - name: Clear the choice, where GRUB could not
      gpufleet.stack.default_kernel:
        release: "{{ ansible_facts.gpufleet_facts.gpu_node.kernel.release }}"
        once: true

    - name: Fail if it is another one
      gpufleet.stack.refuse:
        id: kernel-update-blocked
        message: The node came back with {{ ansible_facts.gpufleet_facts.gpu_node.kernel.release }}, not the chosen kernel.
        fix: Read the console's log of the failed boot.
      when: ansible_facts.gpufleet_facts.gpu_node.kernel.release != gpufleet_plan.upgrade.work.kernel[_upgrade_side]
