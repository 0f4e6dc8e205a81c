---
argument_specs:
  main:
    short_description: Enable EPEL, which supplies DKMS on Enterprise Linux
    description:
      - Covers EL7, from the archives, and EL8 to 10. It does nothing elsewhere, or where the node has DKMS or C(epel-release).
    examples: |
      - name: Enable EPEL where it is needed
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.epel
    options: {}
