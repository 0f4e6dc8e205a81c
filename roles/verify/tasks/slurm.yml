---
- name: Run a user's job on one GPU
  gpufleet.stack.slurm_gpus:
    state: proved
    user: "{{ gpufleet_plan.settings.slurm_proof_user }}"
    options: "{{ gpufleet_plan.settings.slurm_proof_options }}"
    timeout: "{{ gpufleet_plan.settings.verify_timeout }}"
  register: _verify_slurm

- name: Record the proof through Slurm
  gpufleet.stack.record:
    result: "{{ _verify_slurm }}"
