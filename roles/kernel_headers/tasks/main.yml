---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [driver]
    _preflight_first: [epel]
  when: _gpufleet_purpose is not defined

- name: Boot the site's kernel
  ansible.builtin.include_tasks: switch.yml
  when: gpufleet_plan.kernel.switch is not none

- name: Make the site's kernel the default, now that it has booted
  gpufleet.stack.default_kernel:
    release: "{{ gpufleet_plan.kernel.release }}"
  when: gpufleet_plan.kernel.make_default

- name: Install the headers of the running kernel
  gpufleet.stack.packages:
    names: "{{ gpufleet_plan.kernel.header_packages }}"
    component: driver
    missing: "{{ gpufleet_plan.kernel.headers_missing }}"
    vault: "{{ gpufleet_plan.kernel.vault or omit }}"
  when: gpufleet_plan.kernel.header_packages | length > 0

- name: Have future kernels come with their headers
  gpufleet.stack.packages:
    names: "{{ gpufleet_plan.kernel.future_header_packages }}"
    component: driver
  when: gpufleet_plan.kernel.future_header_packages | length > 0
