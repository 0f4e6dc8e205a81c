---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [gpu_settings]
  when: _gpufleet_purpose is not defined

- name: Set the GPUs, read them back, and keep the settings for each boot
  gpufleet.stack.gpu_settings:
    gpus: "{{ gpufleet_plan.gpu_settings.gpus }}"
  register: _gpu_settings_applied

- name: Tell of a new MIG layout
  when: _gpu_settings_applied.divided and not ansible_check_mode
  block:
    - name: Renew the CDI spec
      gpufleet.stack.nvidia_cdi:
        readers: "{{ gpufleet_plan.gpu_settings.cdi_readers }}"
      when: gpufleet_plan.gpu_settings.cdi_readers is not none

    - name: Have slurmd look at the GPUs again, unless the role slurm does that
      ansible.builtin.command: systemctl try-restart slurmd  # noqa: command-instead-of-module
      changed_when: true
      when: >-
        'slurm' in gpufleet_plan.schedulers
        and ('slurm' not in gpufleet_plan.components or ansible_facts.gpufleet_facts.gpu_node.slurm.sites_lines | length > 0)

    - name: Have the device plugin look again, as it does when the kubelet has restarted
      ansible.builtin.command: systemctl try-restart kubelet* k3s* rke2-*  # noqa: command-instead-of-module
      changed_when: true
      when: "'kubernetes' in gpufleet_plan.schedulers"

    - name: Note that they have been told
      ansible.builtin.file:
        path: "{{ _gpu_settings_applied.reminder }}"
        state: absent
