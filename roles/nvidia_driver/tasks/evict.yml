---
- name: Reboot
  ansible.builtin.import_tasks: reboot.yml

- name: See which kernel came up
  gpufleet.stack.observe:
  when: not ansible_check_mode

- name: Start over on a newer kernel that had been waiting for a reboot
  ansible.builtin.include_tasks: start_over.yml
  when: ansible_facts.gpufleet_facts.gpu_node.kernel.release != gpufleet_plan.kernel.release and not ansible_check_mode
