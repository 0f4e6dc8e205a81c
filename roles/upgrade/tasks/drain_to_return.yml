---
# plugin_utils/workflows/rollout/turn.py decides which step comes next.
- name: Note that the node is being drained
  gpufleet.stack.upgrade_step:

- name: Take the node out of service
  when: _upgrade_next == 'drain'
  block:
    - name: Drain
      ansible.builtin.import_tasks: drain.yml

    - name: Note that the node is empty
      gpufleet.stack.upgrade_step:
  rescue: &failed
    - name: Note that the step has failed
      gpufleet.stack.upgrade_step:
        failure: "{{ ansible_failed_result }}"
        task: "{{ ansible_failed_task.name | default(omit) }}"

- name: Prove the GPUs that were busy until now
  when: _upgrade_next == 'prove'
  block:
    - name: Prove them with the old driver
      ansible.builtin.include_role:
        name: gpufleet.stack.verify
        tasks_from: host
        rolespec_validate: false

    - name: Note that they work
      gpufleet.stack.upgrade_step:
  rescue: *failed

- name: Leave the first swap to the canary
  when: _upgrade_next == 'ask'
  block:
    - name: Wait until the swap may begin
      ansible.builtin.include_tasks: wait.yml
      vars:
        _upgrade_wish: swap

    - name: Note that the swap begins
      gpufleet.stack.upgrade_step:
  rescue: *failed

- name: Go forward
  when: _upgrade_next == 'swap'
  block:
    - name: Swap and prove
      ansible.builtin.include_tasks: swap.yml
      vars:
        _upgrade_side: new

    - name: Boot the new kernel from now on
      gpufleet.stack.default_kernel:
        release: "{{ gpufleet_plan.upgrade.work.kernel.new }}"
        until_newer: true
      when: gpufleet_plan.upgrade.work.kernel is not none

    - name: Note the success
      gpufleet.stack.upgrade_step:
  rescue: *failed

- name: Go back to what worked
  when: _upgrade_next == 'roll_back'
  block:
    - name: Roll back
      ansible.builtin.include_tasks: roll_back.yml

    - name: Note that the old driver is back
      gpufleet.stack.upgrade_step:
  rescue: *failed

- name: Put the node back into service
  when: _upgrade_next == 'return'
  block:
    - name: Return it
      ansible.builtin.import_tasks: return.yml

    - name: Note that the node needs nothing more
      gpufleet.stack.upgrade_step:
  rescue: *failed

- name: Delete the staged drivers
  gpufleet.stack.nvidia_stage:
    state: absent
  when: "'upgraded' in ansible_facts.gpufleet_run.reached"
