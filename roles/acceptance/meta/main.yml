---
galaxy_info:
  author: gpufleet maintainers
  description: Pass or fail new and repaired nodes
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
dependencies: []
