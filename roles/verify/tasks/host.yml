---
- name: Run a kernel on every GPU, and one from each of our toolkits
  gpufleet.stack.gpu_check:
    ignore_gpus: "{{ gpufleet_plan.settings.gpufleet_ignore_gpus }}"
    timeout: "{{ gpufleet_plan.settings.verify_timeout }}"
    toolkits: "{{ gpufleet_plan.proved_toolkits if 'cuda' in _verify_components else [] }}"
  register: _verify_host

- name: Record the proofs on the host
  gpufleet.stack.record:
    result: "{{ _verify_host }}"
