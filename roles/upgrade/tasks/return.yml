---
- name: Start the services again that were stopped for a swap that did not happen
  gpufleet.stack.gpu_holders:
    state: returned
  when: not ansible_facts.gpufleet_run.turn.touched

- name: Return the node to Slurm
  gpufleet.stack.slurm_drain:
    state: resumed
  register: _upgrade_resumed
  when: "'slurm' in gpufleet_plan.schedulers"

- name: Note that Slurm keeps it drained
  gpufleet.stack.record:
    result: "{{ _upgrade_resumed }}"
  when: _upgrade_resumed.findings | default([]) | length > 0

- name: Return the node to Kubernetes
  gpufleet.stack.kubernetes_drain:
    state: resumed
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
  when: "'kubernetes' in gpufleet_plan.schedulers"

- name: Run the site's own return
  ansible.builtin.include_tasks: "{{ gpufleet_plan.settings.gpufleet_upgrade_return_tasks }}"
  when: gpufleet_plan.settings.gpufleet_upgrade_return_tasks is not none

# Slow, and it matters only to the next boot, so it waits until the node is at work again.
- name: Keep the other driver's modules out of the next boot
  gpufleet.stack.initramfs:
    newer_than: ["/lib/modules/{{ ansible_facts.gpufleet_facts.gpu_node.kernel.release }}/modules.dep"]
  when: gpufleet_plan.upgrade.work.swaps and ansible_facts.gpufleet_run.turn.touched
