---
- name: Give the module its parameters, and read them back
  gpufleet.stack.nvidia_module_params:
    params: "{{ gpufleet_plan.module_params }}"

- name: Put them into the initramfs
  gpufleet.stack.initramfs:
    newer_than: [/etc/modprobe.d]
