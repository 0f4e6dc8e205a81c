---
device-plugin-wrong-runtime:
  title: The device plugin runs without the NVIDIA runtime
  severity: error
  cause: >-
    The plugin's pod gets the driver's libraries from the NVIDIA runtime. Its pod names no RuntimeClass while runc is
    the default, or the runtime was given to Docker while the kubelet uses another engine.
  fix: >-
    Register the nvidia runtime with the kubelet's engine, set runtimeClassName: nvidia on the plugin and on GPU pods,
    and delete the plugin's pod.
  repaired_by: [device_plugin]
  blocks: [device_plugin]
device-plugin-conflict:
  title: Something else offers the node's GPUs
  severity: error
  cause: A GPU Operator, a DRA driver or another device plugin is there. Two of them would hand out one GPU twice.
  fix: Take device_plugin out of gpufleet_components, or remove the other one first.
device-plugin-mig:
  title: The MIG strategy does not fit the GPUs
  severity: error
  cause: >-
    With `none` a GPU in MIG mode is offered but cannot compute. `single` needs one profile on every GPU of the node.
  fix: Set k8s_device_plugin_mig_strategy to mixed, or change the node's MIG devices.
gpus-not-allocatable:
  title: The cluster does not offer the node's GPUs
  severity: error
  cause: The plugin's pod did not start, or it offers other devices than the node has, or it marked some unhealthy.
  fix: Mend what the pod's events and log show, then run again.
gpu-models-mixed:
  title: One node has several GPU models
  severity: warning
  cause: A label describes a whole node, so a job that picked one model could be given the other.
  fix: None is needed. Jobs reach this node by count or by name, but not by model.
pod-pending:
  title: The proof pod did not start
  severity: error
  cause: The scheduler found no room for it, or the node could not build its sandbox or container.
  fix: Mend what the pod's events show, then run verify again.
pod-image-unavailable:
  title: A pod's image cannot be pulled
  severity: error
  cause: The name is wrong, or the node cannot reach the registry or may not read from it.
  fix: Correct the image's name, or let the node's engine reach the registry.
pod-failed:
  title: The proof pod failed
  severity: error
  cause: The pod ran out of time, was rejected or evicted, or its program ended with an error.
  fix: Mend what the pod's events and log show, then run verify again.
kubernetes-api-unreachable:
  title: The cluster's API server cannot be reached
  severity: error
  cause: The control plane is down or was never built, or the kubeconfig names another address.
  fix: Mend the control plane first (its own findings say how), or correct gpufleet_kubeconfig. Then run again.
kubernetes-access:
  title: No access to the cluster
  severity: error
  cause: kubectl or the kubeconfig is missing, or its user is unknown to the cluster or has too few rights.
  fix: Give gpufleet_kubeconfig the path of an administrator's kubeconfig, and have kubectl on the controller's PATH.
kubectl-failed:
  title: The cluster refused a request
  severity: error
  cause: The API server answered with an error that has no finding of its own.
  fix: Mend what the evidence shows, then run again.
kubernetes-no-control-plane:
  title: The inventory names no control plane
  severity: error
  cause: With several hosts, gpufleet does not guess which of them should hold the cluster's state.
  fix: Put a host in the group kubernetes_control_plane, or set gpufleet_kubeconfig to use an existing cluster.
kubernetes-version:
  title: The Kubernetes version does not fit
  severity: error
  cause: Every node runs the cluster's version, and `site` does not upgrade a cluster.
  fix: Set kubernetes_version to the cluster's version or to auto. Upgrade a cluster with `kubeadm upgrade`.
kubernetes-cgroup-v1:
  title: This Kubernetes release needs cgroup v2
  severity: error
  cause: From 1.35 the kubelet does not start on cgroup v1, which EL7, EL8 and Ubuntu 20.04 boot with.
  fix: Boot with systemd.unified_cgroup_hierarchy=1, or set kubernetes_version to "1.34" for the whole fleet.
kubernetes-other-cluster:
  title: The node belongs or belonged to another cluster
  severity: error
  cause: Building or joining a cluster would overwrite what is there, and gpufleet never resets a node.
  fix: Point gpufleet at that cluster. If it is no longer needed, run `kubeadm reset` on the node yourself.
kubernetes-node-name:
  title: The cluster does not know the node by this name, or the name is taken
  severity: error
  cause: A node's name is its host name, and must be unique and a valid DNS name.
  fix: Correct the host name, or set kubernetes_node_name for this host.
kubernetes-node-not-ready:
  title: The node is not Ready
  severity: error
  cause: The kubelet or its engine is down, or no pod network runs on the node.
  fix: Mend what the evidence shows; `journalctl -u kubelet` on the node has more. Then run again.
kubernetes-firewall:
  title: A host firewall may block the cluster
  severity: warning
  cause: firewalld or ufw is on, and gpufleet does not change a firewall.
  fix: Between nodes allow TCP 6443, 10250, 2379 and 2380, UDP 8472 for flannel, and traffic from the pod subnet.
kubernetes-engine-network:
  title: An engine's own CNI network is on the node
  severity: warning
  cause: Until the pod network's file appears, containerd takes this one, whose addresses other nodes cannot reach.
  fix: After this run, delete the pods whose address is outside the pod subnet. That is usually only CoreDNS.
kubeadm-failed:
  title: kubeadm failed
  severity: error
  cause: One of its checks or phases ended with an error. Nothing was reset.
  fix: Mend what the evidence shows, then run again; kubeadm continues with what it has made.
kubernetes-old-containerd:
  title: containerd is older than this Kubernetes supports
  severity: warning
  cause: containerd's project does not test this pair.
  fix: Move the node to containerd.io from Docker's repository, or choose an older kubernetes_version.
kubernetes-pod-network:
  title: The pod network does not work
  severity: error
  cause: A firewall drops its traffic, the site does not route the pods' ranges, or CoreDNS or kube-proxy is down.
  fix: Between nodes allow UDP 8472 for flannel, or route each node's range. Check the pods in kube-system.
pod-needs-runtime-class:
  title: An ordinary GPU pod computes on the CPU
  severity: warning
  cause: >-
    The engine has no CDI, and NVIDIA's runtime is not its default. gpufleet changes that only on members that it set
    up, and with containerd 1.6 only without Docker and while no pod holds a GPU.
  fix: "Give GPU pods runtimeClassName: nvidia, or move to containerd 1.7.16 or later with enable_cdi."
pod-sees-unallotted-gpus:
  title: A pod that asks for no GPU can use them all
  severity: warning
  cause: NVIDIA's runtime is the default and believes NVIDIA_VISIBLE_DEVICES, which every CUDA image sets.
  fix: With containerd 1.7.16 or later, turn enable_cdi on and make runc the default runtime again.
