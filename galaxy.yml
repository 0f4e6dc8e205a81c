---
namespace: gpufleet
name: stack
version: 2.0.0
readme: README.md
authors:
  - gpufleet maintainers
description: Takes bare NVIDIA servers to proven GPU work, and diagnoses and upgrades live fleets
license:
  - GPL-3.0-or-later
tags: [linux, infrastructure, nvidia, gpu, cuda, kubernetes]
dependencies: {}
build_ignore:
  - collections
  - playbooks/collections
  - molecule
  - tests
  - tools
  - reports
  - context
  - ansible.cfg
  - Makefile
  - pyproject.toml
  - ".*"
  - "*.tar.gz"
