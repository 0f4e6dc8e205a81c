---
# A node that joins takes the section for the cluster's version in its place.
_kubernetes_member: "{{ gpufleet_plan.kubernetes }}"
