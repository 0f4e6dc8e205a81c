---
- name: Ask Slurm for the node's jobs
  gpufleet.stack.slurm_drain:
    state: looked
  check_mode: false
  register: _preflight_slurm
  when: "'slurm' in _preflight_schedulers"

- name: Ask Kubernetes for the node's jobs
  gpufleet.stack.kubernetes_drain:
    state: looked
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
  check_mode: false
  # sshd allows ten sessions on a connection.
  throttle: 8
  register: _preflight_kubernetes
  when: "'kubernetes' in _preflight_schedulers"

- name: Note them
  gpufleet.stack.record:
    jobs: "{{ _preflight_slurm.jobs | default([]) + _preflight_kubernetes.jobs | default([]) }}"
