---
platforms:
  - name: a
    groups: [gpu_nodes]
    lab: {driver: 580.178.04}
  - name: b
    groups: [gpu_nodes]
    lab: {driver: 580.178.04}
