---
argument_specs:
  main:
    short_description: Remove what gpufleet installed and restore what it edited
    description:
      - Works from the node's ledger, and needs C(gpufleet_allow_uninstall). It refuses busy nodes and scheduler members.
    examples: |
      - name: Remove the toolkits that gpufleet installed
        hosts: gpu_nodes
        become: true
        vars:
          gpufleet_allow_uninstall: true
        roles:
          - role: gpufleet.stack.uninstall
            uninstall_components: [cuda]
    options:
      uninstall_components:
        description: Exactly these components. If it is unset, those that C(site) would install. An empty list is an error.
        type: list
        elements: str
        choices: [driver, cuda, gpu_settings, containers, kubernetes, device_plugin, openmpi, tensorflow, horovod, pytorch, jax, jupyter, rdma, slurm, health]
