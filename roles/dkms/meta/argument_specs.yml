---
argument_specs:
  main:
    short_description: Install DKMS, the build tools and the kernel's own compiler
    description:
      - If the kernel was not built with the default compiler, later DKMS rebuilds are told to use the right one too.
    examples: |
      - name: Install DKMS and the kernel's compiler
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.dkms
    options: {}
