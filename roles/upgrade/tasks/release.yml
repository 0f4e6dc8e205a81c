---
- name: Wait for GPU processes, and stop the services that hold the GPUs
  gpufleet.stack.gpu_holders:
    state: released
    services: "{{ gpufleet_plan.settings.gpufleet_upgrade_stop_services }}"
    timeout: "{{ gpufleet_plan.settings.gpufleet_upgrade_drain_timeout }}"
    kill_jobs: "{{ gpufleet_plan.settings.gpufleet_upgrade_kill_jobs }}"
    agent_pods: "{{ _upgrade_kubernetes.agent_pods | default([]) }}"
