---
argument_specs:
  main:
    short_description: Install CUDA toolkits side by side, with cuDNN and NCCL if wanted
    description:
      - From the runfile, toolkit only, so that its bundled driver never replaces the node's.
    examples: |
      - name: Install a toolkit
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.cuda
            cuda_version: "12.9"
    options:
      cuda_version:
        description: V(auto), a release such as V(11.3) or an update such as V(11.3.1). Quote one that ends in V(.1) or V(.10).
        type: raw
        default: auto
      cuda_extra_versions:
        description: More toolkits to install beside the default one.
        type: list
        elements: raw
        default: []
      cuda_cudnn_version:
        description: V(auto) or a version such as V(9.10), to add a cuDNN that fits the default toolkit and the GPUs.
        type: raw
      cuda_nccl_version:
        description: V(auto) or a version, to add an NCCL likewise.
        type: raw
      cuda_on_path:
        description: Put the default toolkit on every user's PATH and loader path. C(/usr/local/cuda) is there either way.
        type: bool
        default: true
      cuda_modulefiles:
        description: Write a modulefile for each toolkit, Open MPI and environment, for Lmod and Environment Modules.
        type: bool
        default: false
      cuda_modulefiles_dir:
        description: Their folder, which login shells add to C(MODULEPATH).
        type: str
        default: /opt/gpufleet/modulefiles
