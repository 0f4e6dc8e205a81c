---
argument_specs:
  main:
    short_description: Make conda environments with the JAX that fits the node's GPUs and driver
    description:
      - They are the entries of C(gpufleet_environments) that have C(jax). Each is built once for the fleet, and needs no toolkit.
    examples: |
      - name: Make /opt/gpufleet/envs/jax
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.jax
    options:
      jax_check_timeout:
        description: Seconds that the proof of one environment may take.
        type: int
        default: 900
