---
argument_specs:
  main:
    short_description: Run NVIDIA's device plugin on a node, label the node, and check what the cluster then offers
    description:
      - Every variable may differ between groups of nodes.
    examples: |
      - name: Offer the GPUs to the cluster
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.k8s_device_plugin
    options:
      k8s_device_plugin_image:
        description: The plugin's image.
        type: str
        default: nvcr.io/nvidia/k8s-device-plugin:v0.20.0
      k8s_device_plugin_namespace:
        description: Where its DaemonSets live. The namespace must exist and allow hostPath volumes.
        type: str
        default: kube-system
      k8s_device_plugin_replicas:
        description: Offer each GPU this many times, by time slicing. Pods that share a GPU are not isolated.
        type: int
        default: 1
      k8s_device_plugin_mig_strategy:
        description: >-
          C(single) offers MIG devices as C(nvidia.com/gpu) and C(mixed) as C(nvidia.com/mig-PROFILE). C(auto) is
          C(none) without MIG, C(single) where all of a node's devices are alike, and else C(mixed).
        type: str
        choices: [auto, none, single, mixed]
        default: auto
      k8s_device_plugin_taint:
        description: Keep pods off the node unless they tolerate C(nvidia.com/gpu).
        type: bool
        default: false
      k8s_device_plugin_pass_device_specs:
        description: >-
          Name the device nodes to the kubelet, so that pods keep their GPUs through C(systemctl daemon-reload) and
          under the static CPU manager. The plugin then runs privileged.
        type: bool
        default: true
      k8s_device_plugin_timeout:
        description: Seconds to wait for the GPUs to be offered, and for a proof pod to end.
        type: int
        default: 300
      k8s_device_plugin_proof_namespace:
        description: Where proof pods run.
        type: str
        default: default
      k8s_device_plugin_proof_gpus:
        description: How many GPUs the proof pod asks for and tests.
        type: int
        default: 1
      k8s_device_plugin_tensorflow_image:
        description: If set, a second proof pod runs this image and fails unless TensorFlow computes on a GPU.
        type: str
