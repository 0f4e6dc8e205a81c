---
# Preflight has checked every role's variables already.
- name: Get ready to build the driver
  ansible.builtin.include_tasks: apply_build_tools.yml
  when: gpufleet_plan.roles | intersect(['epel', 'kernel_headers', 'dkms']) | length > 0
  tags: [always]

- name: Install the driver
  ansible.builtin.include_role:
    name: gpufleet.stack.nvidia_driver
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'nvidia_driver' in gpufleet_plan.roles"
  tags: [driver]

- name: Install CUDA
  ansible.builtin.include_role:
    name: gpufleet.stack.cuda
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'cuda' in gpufleet_plan.roles"
  tags: [cuda]

- name: Apply the further components
  ansible.builtin.include_tasks: apply_further.yml
  when: gpufleet_plan.roles | difference(['epel', 'kernel_headers', 'dkms', 'nvidia_driver', 'cuda']) | length > 0
  tags: [always]
