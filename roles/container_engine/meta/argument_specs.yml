---
argument_specs:
  main:
    short_description: Install Docker, podman or containerd, or keep the engine that is there
    description:
      - An engine that is there is never upgraded, replaced or removed.
    examples: |
      - name: Make sure that a container engine runs
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.container_engine
    options:
      container_engine_name:
        description: >-
          The engine that the node must have. C(auto) keeps what is there. On a bare node it picks containerd for
          Kubernetes, else podman on EL 8 and later, else Docker.
        type: str
        choices: [auto, docker, podman, containerd]
        default: auto
      container_engine_source:
        description: >-
          Where a missing Docker or containerd comes from. C(auto) is the distribution if it has the engine and none of
          Docker's own packages is installed, else Docker's repository.
        type: str
        choices: [auto, distribution, docker]
        default: auto
      container_engine_ignore:
        description: Engines to leave as they are, neither configured, diagnosed nor proved.
        type: list
        elements: str
        choices: [docker, podman, containerd, crio, k3s, rke2, k0s]
        default: []
      container_engine_allow_restart:
        description: Consent for a change that disturbs running containers. Otherwise the node stops and says so.
        type: bool
        default: false
