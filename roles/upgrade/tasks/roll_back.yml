---
# The old driver may not build for the new kernel, while the new one is built for both.
- name: Boot the old kernel first
  ansible.builtin.include_tasks: swap_kernel.yml
  vars:
    _upgrade_side: old
  when: gpufleet_plan.upgrade.work.kernel is not none

- name: Free the GPUs again
  ansible.builtin.import_tasks: release.yml

- name: Swap back and prove
  ansible.builtin.include_tasks: swap.yml
  vars:
    _upgrade_side: old
