---
- name: Compute with JAX on every GPU, in each environment
  gpufleet.stack.jax_check:
    ignore_gpus: "{{ gpufleet_plan.settings.gpufleet_ignore_gpus }}"
    prefix: "{{ item.path }}"
    timeout: "{{ gpufleet_plan.settings.jax_check_timeout }}"
  loop: "{{ gpufleet_plan.jax.environments }}"
  loop_control:
    label: "{{ item.name }}"
  register: _verify_jax
  failed_when: _verify_jax.findings is not defined and not ansible_check_mode

- name: Record the proofs of JAX
  gpufleet.stack.record:
    result: "{{ _verify_jax }}"
