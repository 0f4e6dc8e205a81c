---
galaxy_info:
  author: gpufleet maintainers
  description: Keep watch on the GPUs
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
