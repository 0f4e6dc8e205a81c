---
argument_specs:
  main:
    short_description: Make one archive for each node, for a vendor's ticket
    description:
      - Changes nothing on the node. The archive goes to C(support) in the report folder.
    examples: |
      - name: Collect what the vendor will ask for
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.support
    options:
      gpufleet_support_timeout:
        description: Seconds for each tool, from 1 to 3600. C(nvidia-bug-report.sh) gets five times as long.
        type: int
        default: 60
