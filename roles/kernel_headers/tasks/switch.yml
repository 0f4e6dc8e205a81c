---
- name: Install the kernel, without making it the one that boots
  ansible.builtin.import_tasks: install_kernel.yml

- name: Choose it for one boot, so that a reset brings back the default kernel
  gpufleet.stack.default_kernel:
    release: "{{ gpufleet_plan.kernel.release }}"
    once: true

- name: Boot it and plan again, now that its compiler can be read
  when: not ansible_check_mode
  block:
    - name: Reboot
      ansible.builtin.include_role:
        name: gpufleet.stack.nvidia_driver
        tasks_from: reboot
        rolespec_validate: false
      vars:
        _nvidia_driver_reboot_reason:  # noqa: var-naming[no-role-prefix]
          id: reboot-required
          message: The node has to boot kernel {{ gpufleet_plan.kernel.release }}.

    - name: Observe and plan again
      ansible.builtin.include_role:
        name: gpufleet.stack.preflight
        rolespec_validate: false
      vars:
        _preflight_components: "{{ gpufleet_plan.components }}"

    - name: Stop if another kernel came up
      gpufleet.stack.refuse:
        id: boot-entry-missing
        message: The node booted {{ ansible_facts.gpufleet_facts.gpu_node.kernel.release }}, not {{ gpufleet_plan.kernel.release }}.
      when: gpufleet_plan.kernel.switch is not none

    - name: Add the repository of its compiler
      ansible.builtin.include_role:
        name: gpufleet.stack.epel
        rolespec_validate: false
      when: gpufleet_plan.kernel.compiler_packages | length > 0
