---
# A job that started meanwhile would find no free memory.
- name: Refuse a Slurm node that is in service
  gpufleet.stack.slurm_drain:
    state: checked
  when: "'slurm' in gpufleet_plan.schedulers"

- name: Refuse a Kubernetes node that is in service
  gpufleet.stack.kubernetes_drain:
    state: checked
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
  when: "'kubernetes' in gpufleet_plan.schedulers"

- name: Burn in every idle GPU
  gpufleet.stack.gpu_burn_in:
    ignore_gpus: "{{ gpufleet_plan.settings.gpufleet_ignore_gpus }}"
    seconds: "{{ gpufleet_plan.settings.verify_burn_in_seconds }}"
    memory_percent: "{{ gpufleet_plan.settings.verify_burn_in_memory_percent }}"
    peer_percent: "{{ gpufleet_plan.settings.verify_burn_in_peer_percent }}"
    timeout: "{{ gpufleet_plan.settings.verify_timeout }}"
  register: _verify_burn_in

- name: Record the burn-in's proofs
  gpufleet.stack.record:
    result: "{{ _verify_burn_in }}"
