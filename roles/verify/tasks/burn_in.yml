---
- name: Refuse a node that is in service
  ansible.builtin.import_tasks: out_of_service.yml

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
