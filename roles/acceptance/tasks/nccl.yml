---
- name: Plan a round of NCCL  # noqa: run-once[task]
  gpufleet.stack.nccl_round:
    step: plan
  run_once: true
  register: _acceptance_round

- name: Run the round
  when: inventory_hostname in _acceptance_round.members
  block:
    - name: Start the ranks that open an all-reduce
      gpufleet.stack.nccl_round:
        step: lead

    - name: Start the ranks that join one
      gpufleet.stack.nccl_round:
        step: join

    - name: Wait for the ranks
      gpufleet.stack.nccl_round:
        step: collect

- name: Go on to the next round
  ansible.builtin.include_tasks: nccl.yml
  when: _acceptance_round.members | length > 0
