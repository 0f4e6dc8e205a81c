---
argument_specs:
  main:
    short_description: Build Horovod once for each environment, and introduce the nodes to each other
    description:
      - It is built again when the environment or Open MPI changes. The host file is C(/etc/gpufleet/mpi/hostfile).
    examples: |
      - name: Install TensorFlow, Open MPI and Horovod
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.horovod
    options:
      horovod_version:
        description: A release in the catalog.
        type: raw
        default: "0.28.1"
      horovod_gpu_operations:
        description: What carries tensors between GPUs. With C(none) they pass through the CPU, and so does the proof.
        type: str
        choices: [NCCL, MPI, none]
        default: NCCL
      horovod_compiler:
        description: The path of a gcc, with its g++ beside it. By default one that Horovod and the environment's nvcc accept.
        type: str
      horovod_build_variables:
        description: More environment variables for the build, such as C(HOROVOD_CMAKE).
        type: dict
        default: {}
      horovod_user:
        description: The user who runs jobs across nodes, and the proof. Unset, each node proves only its own GPUs.
        type: str
      horovod_ssh_trust:
        description: Let C(horovod_user) log in from each node to every other. Turning it off takes the keys away.
        type: bool
        default: false
      horovod_timeout:
        description: Seconds after which the all-reduce counts as hung.
        type: int
        default: 300
