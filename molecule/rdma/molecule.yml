---
platforms:
  - name: h100
    groups: [gpu_nodes]
    lab: {gpus: [H100], ports: [{}], driver: 580.178.04}
