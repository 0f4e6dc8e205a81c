---
- name: Check what is expected of the node
  gpufleet.stack.acceptance:
    step: enter

- name: Start the burn-in
  gpufleet.stack.acceptance:
    step: start

- name: Wait for the burn-in
  gpufleet.stack.acceptance:
    step: wait

- name: Find the outliers  # noqa: run-once[task]
  gpufleet.stack.acceptance:
    step: sift
  run_once: true
  register: _acceptance_outliers

- name: Start an outlier's second burn-in
  gpufleet.stack.acceptance:
    step: start
  when: inventory_hostname in _acceptance_outliers.again

- name: Wait for the second burn-in
  gpufleet.stack.acceptance:
    step: wait
  when: inventory_hostname in _acceptance_outliers.again

- name: Run NCCL
  ansible.builtin.include_tasks: nccl.yml
