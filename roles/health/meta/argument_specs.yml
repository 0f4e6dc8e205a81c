---
argument_specs:
  main:
    short_description: Check the GPUs each minute, and take a node with a fault out of service
    description:
      - Installs C(gpufleet-health) and its systemd timer. It needs a driver, and systemd.
    examples: |
      - name: Drain a node while one of its GPUs has a fault
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.health
            health_action: drain
    options:
      health_action:
        description: What a node does about a fault. With C(drain) it leaves Slurm's or Kubernetes' service until it is proved again.
        type: str
        choices: [record, drain]
        default: record
      health_max_drained:
        description: How many nodes of a cluster may take themselves out, as a number or a share of C(gpu_nodes). At least one.
        type: raw
        default: 10%
      health_timeout:
        description: Seconds after which a driver that does not answer counts as hung, from 1 to 300.
        type: int
        default: 30
      health_metrics_dir:
        description: The folder of node_exporter's text files. By default the usual one, if the node has it.
        type: str
