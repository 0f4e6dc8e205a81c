---
platforms:
  - name: h100
    groups: [gpu_nodes]
    lab: {gpus: [H100, H100], driver: 580.178.04}
