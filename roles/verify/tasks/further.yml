---
# A node with the default components and no burn-in never opens this file.
- name: Prove the GPUs in a pod
  ansible.builtin.include_tasks: pod.yml
  when: gpufleet_plan.device_plugin is not none and 'device_plugin' in _verify_components

- name: Prove the training stack
  ansible.builtin.include_tasks: training.yml
  when: gpufleet_plan.tensorflow is not none or gpufleet_plan.jupyter is not none

- name: Prove PyTorch
  ansible.builtin.include_tasks: pytorch.yml
  when: gpufleet_plan.pytorch is not none and 'pytorch' in _verify_components

- name: Prove JAX
  ansible.builtin.include_tasks: jax.yml
  when: gpufleet_plan.jax is not none and 'jax' in _verify_components

# A node in a rollout is drained, or about to be.
- name: Prove the GPUs through Slurm
  ansible.builtin.include_tasks: slurm.yml
  when: "'slurm' in _verify_components and ansible_facts.gpufleet_run.purpose != 'upgrade'"

- name: Burn the GPUs in
  ansible.builtin.include_tasks: burn_in.yml
  when:
    - gpufleet_plan.settings.verify_burn_in and not _verify_in_service | default(false)
    - gpufleet_plan.host_computes and ansible_facts.gpufleet_facts.nvidia_gpus | length > 0
