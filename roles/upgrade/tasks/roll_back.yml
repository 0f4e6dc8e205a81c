---
# The old driver may not build for the new kernel, while the new one is built for both.
- name: Boot the old kernel first
  ansible.builtin.include_tasks: swap_kernel.yml
  vars:
    _upgrade_side: old
  when: gpufleet_plan.upgrade.work.kernel is not none

- name: Free the GPUs again
  ansible.builtin.import_tasks: release.yml

- name: Put back the former parameters and GPU settings
  gpufleet.stack.nvidia_module_params:

- name: Keep the other parameters out of the next boot
  gpufleet.stack.initramfs:
    newer_than: [/etc/modprobe.d]
  when: gpufleet_plan.module_params is not none

- name: Swap back and prove
  ansible.builtin.include_tasks: swap.yml
  vars:
    _upgrade_side: old
