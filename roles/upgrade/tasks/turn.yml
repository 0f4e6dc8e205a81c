---
- name: Upgrade the node, or say why not
  block:
    - name: See that the node is still this run's
      gpufleet.stack.upgrade_state:
        step: renewed
      register: _upgrade_lease

    - name: Plan and stage again, since others were free to change the node
      ansible.builtin.include_role:
        name: gpufleet.stack.{{ item }}
        rolespec_validate: false
      loop: [preflight, upgrade]
      when: _upgrade_lease.lapsed

    - name: Wait for a place in the batch
      ansible.builtin.include_tasks: wait.yml
      vars:
        _upgrade_wish: drain

    - name: Drain, swap, prove and return
      ansible.builtin.include_tasks: drain_to_return.yml
      when: _upgrade_waited.verdict == 'go' and gpufleet_plan.upgrade is not none
  rescue:
    - name: Note why the node stopped
      gpufleet.stack.record:
        result: "{{ ansible_failed_result }}"
        task: "{{ ansible_failed_task.name | default(omit) }}"

- name: Make room for the next node
  gpufleet.stack.upgrade_turn:
    step: leave
  register: _upgrade_left

- name: Queue again, after giving way
  ansible.builtin.include_tasks: turn.yml
  when: _upgrade_left.again
