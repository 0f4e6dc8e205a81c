---
galaxy_info:
  author: gpufleet maintainers
  description: Get a node ready for InfiniBand, RoCE or EFA
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
