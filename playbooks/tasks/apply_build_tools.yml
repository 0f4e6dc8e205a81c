---
- name: Enable EPEL
  ansible.builtin.include_role:
    name: gpufleet.stack.epel
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'epel' in gpufleet_plan.roles"
  tags: [driver]

- name: Install the kernel's headers
  ansible.builtin.include_role:
    name: gpufleet.stack.kernel_headers
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'kernel_headers' in gpufleet_plan.roles"
  tags: [driver]

- name: Install DKMS and the kernel's compiler
  ansible.builtin.include_role:
    name: gpufleet.stack.dkms
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'dkms' in gpufleet_plan.roles"
  tags: [driver]
