---
platforms:
  - name: first
    groups: [gpu_nodes, kubernetes_control_plane]
    lab: {gpus: [V100]}
  - name: worker
    groups: [gpu_nodes]
    lab: {gpus: [T4]}
