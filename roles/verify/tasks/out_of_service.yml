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
