---
platforms:
  - name: v100
    groups: [gpu_nodes]
    lab: {driver: 580.178.04, cuda: 10.0.130}
