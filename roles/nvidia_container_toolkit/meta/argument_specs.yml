---
argument_specs:
  main:
    short_description: Install NVIDIA's container toolkit and configure every engine for it
    description:
      - Serves Docker, containerd, CRI-O, k3s, RKE2 and, through CDI, podman. Moves a node off C(nvidia-docker2).
      - The variables of C(container_engine) apply too.
    examples: |
      - name: Give containers the GPUs
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.nvidia_container_toolkit
    options:
      nvidia_container_toolkit_version:
        description: A release such as C(1.20.0). C(auto) keeps one from 1.14.0 on, and else installs the newest known.
        type: raw
        default: auto
      nvidia_container_toolkit_default_runtime:
        description: Make C(nvidia) each engine's default runtime. When false, the default stays what it is.
        type: bool
        default: false
      nvidia_container_toolkit_proof_image:
        description: The image in which C(verify) runs its kernel. Any image with glibc and C(python3) will do.
        type: str
        default: docker.io/library/python:3.12-slim
