---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [rdma]
  when: _gpufleet_purpose is not defined

- name: Set up a node that has an adapter
  when: gpufleet_plan.rdma is not none
  block:
    - name: Install rdma-core
      gpufleet.stack.packages:
        names: "{{ gpufleet_plan.rdma.packages }}"
        component: rdma
      when: gpufleet_plan.rdma.packages | length > 0

    - name: Let jobs lock memory, and load the modules at boot
      gpufleet.stack.managed_files:
        component: rdma
        files: "{{ gpufleet_plan.rdma.files }}"

    - name: Have both take effect now
      gpufleet.stack.rdma_runtime:
        modules: "{{ gpufleet_plan.rdma.modules }}"
        lift: "{{ gpufleet_plan.rdma.lift }}"
      register: _rdma_applied
      when: (gpufleet_plan.rdma.modules + gpufleet_plan.rdma.lift) | length > 0

    - name: Note a limit that has to wait
      gpufleet.stack.record:
        result: "{{ _rdma_applied }}"
      when: _rdma_applied.findings | default([]) | length > 0
