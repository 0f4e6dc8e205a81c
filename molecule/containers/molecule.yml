---
platforms:
  - name: docker
    groups: [gpu_nodes]
    lab: {gpus: [V100, V100], driver: 580.178.04}
