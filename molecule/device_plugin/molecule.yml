---
platforms:
  - name: first
    groups: [gpu_nodes, kubernetes_control_plane]
    lab: {gpus: [V100, V100]}
