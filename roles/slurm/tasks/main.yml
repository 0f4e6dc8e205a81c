---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [slurm]
  when: _gpufleet_purpose is not defined

- name: Write the node's part of gres.conf
  gpufleet.stack.slurm_gpus:
    ignore_gpus: "{{ gpufleet_plan.settings.gpufleet_ignore_gpus }}"
  register: _slurm_offered

- name: Note what is left to the site
  gpufleet.stack.record:
    result: "{{ _slurm_offered }}"
  when: _slurm_offered.findings | length > 0
