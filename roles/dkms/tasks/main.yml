---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [driver]
    _preflight_first: [epel]
  when: _gpufleet_purpose is not defined

- name: Install DKMS and the build tools
  gpufleet.stack.packages:
    names: "{{ gpufleet_plan.kernel.tool_packages }}"
    component: driver
    vault: "{{ gpufleet_plan.kernel.vault or omit }}"
    missing: {id: build-tools-missing, message: DKMS or what it needs cannot be had from the node's repositories.}
  when: gpufleet_plan.kernel.tool_packages | length > 0

- name: Install the compiler that built the kernel
  gpufleet.stack.packages:
    names: "{{ gpufleet_plan.kernel.compiler_packages }}"
    component: driver
    missing: "{{ gpufleet_plan.kernel.compiler_missing }}"
  when: gpufleet_plan.kernel.compiler_packages | length > 0

- name: Have DKMS use that compiler
  gpufleet.stack.managed_files:
    component: driver
    files: "{{ gpufleet_plan.kernel.dkms_overrides }}"
    replace: false
  when: gpufleet_plan.kernel.dkms_overrides | length > 0
