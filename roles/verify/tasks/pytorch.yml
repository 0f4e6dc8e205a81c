---
- name: Compute with PyTorch on every GPU, in each environment
  gpufleet.stack.pytorch_check:
    ignore_gpus: "{{ gpufleet_plan.settings.gpufleet_ignore_gpus }}"
    prefix: "{{ item.path }}"
    timeout: "{{ gpufleet_plan.settings.pytorch_check_timeout }}"
  loop: "{{ gpufleet_plan.pytorch.environments }}"
  loop_control:
    label: "{{ item.name }}"
  register: _verify_pytorch
  failed_when: _verify_pytorch.findings is not defined and not ansible_check_mode

- name: Record the proofs of PyTorch
  gpufleet.stack.record:
    result: "{{ _verify_pytorch }}"

- name: Prove the all-reduce, one environment at a time
  ansible.builtin.include_tasks: all_reduce.yml
  loop: "{{ gpufleet_plan.pytorch.environments | map(attribute='name') }}"
  loop_control:
    loop_var: _verify_environment
