---
- name: Make sure that a reset would bring the present kernel back
  gpufleet.stack.default_kernel:
    release: "{{ ansible_facts.gpufleet_facts.gpu_node.kernel.release }}"
    needs_fallback: "{{ not gpufleet_plan.settings.kernel_headers_allow_no_fallback }}"

# The ledger does not list these packages under the driver: uninstalling it must not take the running kernel away.
- name: Install the kernel, its headers and its further modules
  gpufleet.stack.packages:
    names: "{{ gpufleet_plan.kernel.switch.packages }}"
    optional: "{{ gpufleet_plan.kernel.switch.optional_packages }}"
    component: kernel
    missing: "{{ gpufleet_plan.kernel.switch.missing }}"
    dkms_hooks: false

- name: Undo the choice that the kernel's package may have made
  gpufleet.stack.default_kernel:
    release: "{{ ansible_facts.gpufleet_facts.gpu_node.kernel.release }}"

- name: Build the DKMS modules for it, and check that it has the drivers that are in use
  gpufleet.stack.dkms_for_kernel:
    release: "{{ gpufleet_plan.kernel.release }}"
    skip_nvidia: "{{ gpufleet_plan.upgrade is none or gpufleet_plan.upgrade.work.swaps }}"
    may_lose: "{{ gpufleet_plan.settings.kernel_headers_may_lose_modules }}"
