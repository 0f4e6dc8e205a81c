---
# The role upgrade gives one of the sides of gpufleet_plan.upgrade in its place.
_nvidia_driver_side: "{{ gpufleet_plan }}"
