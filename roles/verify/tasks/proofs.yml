---
- name: Prove the GPUs on the host
  ansible.builtin.import_tasks: host.yml
  when: ansible_facts.gpufleet_facts.nvidia_gpus | length > 0 and gpufleet_plan.host_computes

- name: Prove the GPUs in containers
  ansible.builtin.include_tasks: containers.yml
  when:
    - "'containers' in _verify_components"
    - gpufleet_plan.containers is not none and ansible_facts.gpufleet_facts.nvidia_gpus | length > 0

- name: Run the further proofs
  ansible.builtin.include_tasks: further.yml
  when: >-
    gpufleet_plan.components | difference(['driver', 'cuda', 'containers']) | length > 0
    or gpufleet_plan.settings.verify_burn_in
