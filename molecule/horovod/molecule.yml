---
platforms:
  - name: a
    groups: [gpu_nodes]
    lab: {gpus: [V100, V100], driver: 580.178.04, cuda: 10.0.130}
  - name: b
    groups: [gpu_nodes]
    lab: {driver: 580.178.04, cuda: 10.0.130}
