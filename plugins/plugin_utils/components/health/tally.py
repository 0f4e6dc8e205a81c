# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The one object through which a cluster's nodes keep to health_max_drained, and their right to it."""

import json

from ....module_utils.components.health.kubernetes import NAMESPACE, TALLY
from ...kubernetes.client import Kubectl, Object

RBAC = "rbac.authorization.k8s.io"
METADATA = {"name": TALLY, "namespace": NAMESPACE}
OBJECTS: list[Object] = [
    {"apiVersion": "v1", "kind": "ConfigMap", "metadata": METADATA},
    {
        "apiVersion": f"{RBAC}/v1",
        "kind": "Role",
        "metadata": METADATA,
        "rules": [
            {"apiGroups": [""], "resources": ["configmaps"], "resourceNames": [TALLY], "verbs": ["get", "patch"]}
        ],
    },
    {
        "apiVersion": f"{RBAC}/v1",
        "kind": "RoleBinding",
        "metadata": METADATA,
        "roleRef": {"apiGroup": RBAC, "kind": "Role", "name": TALLY},
        "subjects": [{"apiGroup": RBAC, "kind": "Group", "name": "system:nodes"}],
    },
]


def ensure(kubectl: Kubectl) -> None:
    """A node that was deleted while it was out would keep its place for ever."""
    kubectl.ensure(OBJECTS)
    where = ("configmap", TALLY, f"--namespace={NAMESPACE}")
    gone = [name for tally in kubectl.get(*where) for name in tally.get("data") or () if not kubectl.node(name)]
    if gone:
        patch = json.dumps({"data": dict.fromkeys(gone)})
        kubectl.change(f"Stop counting {', '.join(gone)}", "patch", *where, "--type=merge", f"--patch={patch}")
