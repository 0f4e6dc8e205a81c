---
argument_specs:
  main:
    short_description: Build Open MPI once for each platform, and install it in a versioned prefix
    description:
      - C(/usr/local/openmpi), the loader and PATH point to the prefix. An earlier one stays, for running jobs.
    examples: |
      - name: Install Open MPI
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.openmpi
    options:
      openmpi_version:
        description: A release in the catalog.
        type: raw
        default: "4.1.6"
      openmpi_cuda:
        description: Make Open MPI CUDA-aware with this toolkit, such as C("11.3").
        type: raw
      openmpi_configure_flags:
        description: More flags for C(configure), such as C(--with-slurm) or C(--with-ucx).
        type: list
        elements: str
        default: [--disable-mpi-fortran]
      openmpi_interface:
        description: The interface that MPI and NCCL use between nodes. By default, that of the default route.
        type: str
