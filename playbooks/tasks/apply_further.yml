---
# A node with nothing to do here never opens this file, so a component costs nothing while it is off.
- name: Give the GPUs their settings
  ansible.builtin.include_role:
    name: gpufleet.stack.gpu_settings
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'gpu_settings' in gpufleet_plan.roles"
  tags: [gpu_settings]

- name: Install a container engine
  ansible.builtin.include_role:
    name: gpufleet.stack.container_engine
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'container_engine' in gpufleet_plan.roles"
  tags: [containers]

- name: Give containers the GPUs
  ansible.builtin.include_role:
    name: gpufleet.stack.nvidia_container_toolkit
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'nvidia_container_toolkit' in gpufleet_plan.roles"
  tags: [containers]

- name: Build or join the cluster
  ansible.builtin.include_role:
    name: gpufleet.stack.kubernetes
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'kubernetes' in gpufleet_plan.roles"
  tags: [kubernetes]

- name: Offer the GPUs to the cluster
  ansible.builtin.include_role:
    name: gpufleet.stack.k8s_device_plugin
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'k8s_device_plugin' in gpufleet_plan.roles"
  tags: [device_plugin]

- name: Install Open MPI
  ansible.builtin.include_role:
    name: gpufleet.stack.openmpi
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'openmpi' in gpufleet_plan.roles"
  tags: [openmpi]

- name: Make the TensorFlow environments
  ansible.builtin.include_role:
    name: gpufleet.stack.tensorflow_wheel
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'tensorflow_wheel' in gpufleet_plan.roles"
  tags: [tensorflow]

- name: Add Horovod
  ansible.builtin.include_role:
    name: gpufleet.stack.horovod
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'horovod' in gpufleet_plan.roles"
  tags: [horovod]

- name: Make the PyTorch environments
  ansible.builtin.include_role:
    name: gpufleet.stack.pytorch
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'pytorch' in gpufleet_plan.roles"
  tags: [pytorch]

- name: Make the JAX environments
  ansible.builtin.include_role:
    name: gpufleet.stack.jax
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'jax' in gpufleet_plan.roles"
  tags: [jax]

- name: Serve Jupyter
  ansible.builtin.include_role:
    name: gpufleet.stack.jupyter
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'jupyter' in gpufleet_plan.roles"
  tags: [jupyter]

- name: Get ready for RDMA
  ansible.builtin.include_role:
    name: gpufleet.stack.rdma
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'rdma' in gpufleet_plan.roles"
  tags: [rdma]

- name: Offer the GPUs to Slurm
  ansible.builtin.include_role:
    name: gpufleet.stack.slurm
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'slurm' in gpufleet_plan.roles"
  tags: [slurm]

- name: Keep watch on the GPUs
  ansible.builtin.include_role:
    name: gpufleet.stack.health
    rolespec_validate: false
    apply: {tags: [always]}
  when: "'health' in gpufleet_plan.roles"
  tags: [health]
