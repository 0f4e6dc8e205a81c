"""The role kubernetes alone."""


def test_the_cluster_knows_the_node_as_ready(node, name):
    node.check_output(f"kubectl --kubeconfig=/etc/kubernetes/kubelet.conf wait --for=condition=Ready node/{name}")


def test_the_kubelet_comes_back_at_boot_and_apt_leaves_it_alone(node):
    assert node.service("kubelet").is_enabled
    assert {"kubeadm", "kubectl", "kubelet"} <= set(node.check_output("apt-mark showhold").split())
