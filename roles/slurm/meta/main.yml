---
galaxy_info:
  author: gpufleet maintainers
  description: Offer a node's GPUs to a Slurm cluster that exists
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
