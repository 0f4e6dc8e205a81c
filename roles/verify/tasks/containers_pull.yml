---
- name: Get the proof's image
  gpufleet.stack.image:
    component: containers
    reference: "{{ gpufleet_plan.containers.proof.image }}"
    engine: "{{ item.engine }}"
    address: "{{ item.address or omit }}"
  loop: "{{ _verify_containers.lacking }}"
  loop_control:
    label: "{{ item.engine }}"
  register: _verify_pulls
  # The next task reports it, as a failed proof.
  failed_when: false

- name: Run a kernel in each engine
  gpufleet.stack.container_check:
    ignore_gpus: "{{ gpufleet_plan.settings.gpufleet_ignore_gpus }}"
    image: "{{ gpufleet_plan.containers.proof.image }}"
    engines: "{{ gpufleet_plan.containers.proof.engines }}"
    timeout: "{{ gpufleet_plan.settings.verify_timeout }}"
    pull_findings: "{{ _verify_pulls.results | map(attribute='findings', default=[]) | flatten }}"
  register: _verify_containers
