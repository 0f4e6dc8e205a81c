---
platforms:
  - name: h100
    groups: [gpu_nodes]
    lab: {gpus: [H100], headers: available}
