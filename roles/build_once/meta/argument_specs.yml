---
argument_specs:
  main:
    short_description: Build on one node what many need, and copy it to the others
    description:
      - The training roles include this one. Alone, it builds and unpacks Open MPI ahead of time, and leaves the one in use as it is.
    examples: |
      - name: Have the next Open MPI ready
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.build_once
    options:
      gpufleet_build_cache:
        description: The folder on the controller that keeps what has been built. Keep it between runs.
        type: str
        default: ~/.cache/gpufleet/builds
      gpufleet_conda_mirror:
        description: The address under which the channel C(conda-forge) is found. By default C(gpufleet_mirror) applies.
        type: str
      gpufleet_pip_mirror:
        description: The index for pip. By default C(gpufleet_mirror) applies, or else the node's own pip settings.
        type: str
      build_once_timeout_minutes:
        description: How long a run waits for one build. The build goes on, and the next run attaches to it.
        type: int
        default: 720
