---
galaxy_info:
  author: gpufleet maintainers
  description: Keep the GPUs' power limits, clocks, ECC, compute mode and MIG layout
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
