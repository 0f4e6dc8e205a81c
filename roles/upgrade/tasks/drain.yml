---
- name: Run the site's own drain
  ansible.builtin.include_tasks: "{{ gpufleet_plan.settings.gpufleet_upgrade_drain_tasks }}"
  when: gpufleet_plan.settings.gpufleet_upgrade_drain_tasks is not none

- name: Drain through Kubernetes
  gpufleet.stack.kubernetes_drain:
    state: drained
    timeout: "{{ gpufleet_plan.settings.gpufleet_upgrade_drain_timeout }}"
    kill_jobs: "{{ gpufleet_plan.settings.gpufleet_upgrade_kill_jobs }}"
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
  register: _upgrade_kubernetes
  when: "'kubernetes' in gpufleet_plan.schedulers"

- name: Drain through Slurm
  gpufleet.stack.slurm_drain:
    state: drained
    timeout: "{{ gpufleet_plan.settings.gpufleet_upgrade_drain_timeout }}"
    kill_jobs: "{{ gpufleet_plan.settings.gpufleet_upgrade_kill_jobs }}"
  when: "'slurm' in gpufleet_plan.schedulers"

- name: Free the GPUs
  ansible.builtin.import_tasks: release.yml
