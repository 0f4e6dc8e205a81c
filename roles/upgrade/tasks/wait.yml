---
- name: Ask the rollout
  gpufleet.stack.upgrade_turn:
    step: "{{ _upgrade_wish }}"
  register: _upgrade_waited

- name: Ask again, knowing which nodes have been lost
  ansible.builtin.include_tasks: wait.yml
  when: _upgrade_waited.verdict == 'wait'
