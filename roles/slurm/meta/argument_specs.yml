---
argument_specs:
  main:
    short_description: Offer a node's GPUs to a Slurm cluster that exists
    description:
      - Writes the node's part of C(gres.conf). It neither installs Slurm nor edits C(slurm.conf), and says what belongs there.
    examples: |
      - name: Describe the GPUs to Slurm
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.slurm
    options:
      slurm_proof_user:
        description: The ordinary user whose job has to get a GPU.
        type: str
        default: nobody
      slurm_proof_options:
        description: More options for that job's C(srun), such as C(--account=ops) or C(--partition=gpu).
        type: list
        elements: str
        default: []
