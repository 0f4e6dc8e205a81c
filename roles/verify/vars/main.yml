---
_verify_components: "{{ _verify_only | default(gpufleet_plan.components) }}"
