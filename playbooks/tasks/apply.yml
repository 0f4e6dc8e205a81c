---
# Preflight has checked every role's variables already. Included roles cost a node nothing when they are skipped.
- name: Enable EPEL
  ansible.builtin.include_role:
    name: gpufleet.stack.epel
    rolespec_validate: false
    apply: {tags: [always]}
  when: gpufleet_plan.epel is not none
  tags: [driver]

- name: Install the kernel's headers
  ansible.builtin.include_role:
    name: gpufleet.stack.kernel_headers
    rolespec_validate: false
    apply: {tags: [always]}
  when: gpufleet_plan.kernel is not none and gpufleet_plan.kernel.build
  tags: [driver]

- name: Install DKMS and the kernel's compiler
  ansible.builtin.include_role:
    name: gpufleet.stack.dkms
    rolespec_validate: false
    apply: {tags: [always]}
  when: gpufleet_plan.kernel is not none and gpufleet_plan.kernel.build
  tags: [driver]

- name: Install the driver
  ansible.builtin.include_role:
    name: gpufleet.stack.nvidia_driver
    rolespec_validate: false
    apply: {tags: [always]}
  when: gpufleet_plan.driver is not none and gpufleet_plan.driver.managed
  tags: [driver]

- name: Install CUDA
  ansible.builtin.include_role:
    name: gpufleet.stack.cuda
    rolespec_validate: false
    apply: {tags: [always]}
  when: gpufleet_plan.toolkits | length > 0
  tags: [cuda]

- name: Install a container engine
  ansible.builtin.include_role:
    name: gpufleet.stack.container_engine
    rolespec_validate: false
    apply: {tags: [always]}
  when: gpufleet_plan.containers is not none
  tags: [containers]

- name: Give containers the GPUs
  ansible.builtin.include_role:
    name: gpufleet.stack.nvidia_container_toolkit
    rolespec_validate: false
    apply: {tags: [always]}
  when: gpufleet_plan.containers is not none
  tags: [containers]

- name: Build or join the cluster
  ansible.builtin.include_role:
    name: gpufleet.stack.kubernetes
    rolespec_validate: false
    apply: {tags: [always]}
  when: gpufleet_plan.kubernetes is not none
  tags: [kubernetes]

- name: Offer the GPUs to the cluster
  ansible.builtin.include_role:
    name: gpufleet.stack.k8s_device_plugin
    rolespec_validate: false
    apply: {tags: [always]}
  when: gpufleet_plan.device_plugin is not none
  tags: [device_plugin]

- name: Install Open MPI
  ansible.builtin.include_role:
    name: gpufleet.stack.openmpi
    rolespec_validate: false
    apply: {tags: [always]}
  when: gpufleet_plan.openmpi is not none
  tags: [openmpi]

- name: Make the TensorFlow environments
  ansible.builtin.include_role:
    name: gpufleet.stack.tensorflow_wheel
    rolespec_validate: false
    apply: {tags: [always]}
  when: gpufleet_plan.environments | length > 0
  tags: [tensorflow]

- name: Add Horovod
  ansible.builtin.include_role:
    name: gpufleet.stack.horovod
    rolespec_validate: false
    apply: {tags: [always]}
  when: gpufleet_plan.horovod is not none
  tags: [horovod]

- name: Serve Jupyter
  ansible.builtin.include_role:
    name: gpufleet.stack.jupyter
    rolespec_validate: false
    apply: {tags: [always]}
  when: gpufleet_plan.jupyter is not none
  tags: [jupyter]
