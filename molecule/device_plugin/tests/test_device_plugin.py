"""The role k8s_device_plugin alone."""

import json

KUBECTL = "kubectl --kubeconfig=/etc/kubernetes/admin.conf"


def test_the_node_offers_both_gpus(node, name):
    assert (
        json.loads(node.check_output(f"{KUBECTL} get node {name} -ojson"))["status"]["allocatable"]["nvidia.com/gpu"]
        == "2"
    )
