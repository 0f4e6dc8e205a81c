---
_build_once_wanted: "{{ _build_once_orders if _build_once_orders is defined else [gpufleet_plan.openmpi.build] }}"
