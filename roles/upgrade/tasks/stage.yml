---
- name: Keep other runs off the node
  gpufleet.stack.upgrade_state:
    step: claimed
  register: _upgrade_claim

- name: Note that the node has to be released again
  gpufleet.stack.record:
    reached: claimed

- name: Stop if another run changed the node while this one was planning
  gpufleet.stack.refuse:
    id: node-locked
    message: Another upgrade has just worked on the node.
  when: _upgrade_claim.phase != gpufleet_plan.upgrade.phase

- name: Prepare everything that needs no drain
  when: gpufleet_plan.upgrade.phase is none
  block:
    - name: Install the new kernel, without making it the one that boots
      ansible.builtin.include_role:
        name: gpufleet.stack.kernel_headers
        tasks_from: install_kernel
        rolespec_validate: false
      when: gpufleet_plan.upgrade.work.kernel is not none

    - name: Install what a build needs
      ansible.builtin.include_role:
        name: gpufleet.stack.{{ item }}
        rolespec_validate: false
      loop: "{{ gpufleet_plan.upgrade.prepares }}"

    - name: Give DKMS a signing key that the kernel trusts
      ansible.builtin.include_role:
        name: gpufleet.stack.nvidia_driver
        tasks_from: signing
        rolespec_validate: false
      when: gpufleet_plan.kernel.signing is not none and not gpufleet_plan.replaces_driver

    - name: Keep the old driver ready, then build the new one
      ansible.builtin.include_tasks: stage_driver.yml
      loop: [old, new]
      loop_control:
        loop_var: _upgrade_side
      when: gpufleet_plan.upgrade.work.swaps

- name: Enter the node for the rollout
  gpufleet.stack.record:
    reached: staged
  when: not gpufleet_plan.settings.gpufleet_upgrade_stage_only
