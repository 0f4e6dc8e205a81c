---
argument_specs:
  main:
    short_description: Build a kubeadm cluster from the group kubernetes_control_plane, and join the GPU nodes to it
    description:
      - A fleet of one host is its own control plane. A node is never reset, and a cluster is never upgraded.
      - Subnets, the endpoint, the pod network and kubeadm's settings count only when a node builds or joins the cluster.
    examples: |
      - name: Build a cluster, led by the group kubernetes_control_plane
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.kubernetes
    options:
      gpufleet_kubeconfig:
        description: Use this cluster and install none. A path on the controller, which then needs C(kubectl).
        type: str
      kubernetes_version:
        description: >-
          A minor release such as C("1.35"), or a full one. C(auto) keeps a member's, gives a joining node the
          cluster's, and builds a new cluster with the catalog's default.
        type: raw
        default: auto
      kubernetes_pod_network:
        description: >-
          C(bridge) needs no image, but pods reach other nodes' pods only if the site routes each node's range.
          With C(none), the run waits for you to apply a network of your own.
        type: str
        choices: [flannel, bridge, none]
        default: flannel
      kubernetes_pod_subnet:
        description: The pods' IPv4 addresses. Each node takes a /24.
        type: str
        default: 10.244.0.0/16
      kubernetes_service_subnet:
        description: The services' IPv4 addresses.
        type: str
        default: 10.96.0.0/12
      kubernetes_api_endpoint:
        description: A stable C(HOST[:PORT]) for the API server. More than one control-plane host needs it.
        type: str
      kubernetes_node_name:
        description: The cluster's name for this host, if not its host name.
        type: str
      kubernetes_node_address:
        description: The IPv4 address on which this host takes part, if not that of its default route.
        type: str
      kubernetes_image_repository:
        description: Where the control plane's images come from.
        type: str
        default: registry.k8s.io
      kubernetes_kubeadm_configuration:
        description: >-
          Settings to merge over kubeadm's, by kind: C(InitConfiguration), C(JoinConfiguration),
          C(ClusterConfiguration), C(KubeletConfiguration) and C(KubeProxyConfiguration). They appear in the report.
        type: dict
        default: {}
      kubernetes_kubeadm_patches:
        description: Strategic merge patches by kubeadm's target, such as C(etcd) or C(kubeletconfiguration).
        type: dict
        default: {}
      kubernetes_ready_timeout:
        description: Seconds to wait for a node to become Ready.
        type: int
        default: 300
