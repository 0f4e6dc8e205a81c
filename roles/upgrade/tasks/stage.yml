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

- name: Prove the node as it is, which also fetches what the proofs need
  when: gpufleet_plan.upgrade.proves_first and gpufleet_plan.upgrade.phase is none
  block:
    - name: Run the proofs on the idle GPUs
      ansible.builtin.include_role:
        name: gpufleet.stack.verify
        tasks_from: proofs
        rolespec_validate: false
      vars:
        _verify_in_service: true  # noqa: var-naming[no-role-prefix]

    - name: Fail if one of them has
      gpufleet.stack.require_proofs:
  rescue:
    - name: Note what failed
      gpufleet.stack.record:
        result: "{{ ansible_failed_result }}"
        task: "{{ ansible_failed_task.name | default(omit) }}"

    - name: Set the node aside
      gpufleet.stack.refuse:
        id: upgrade-set-aside
        message: The node fails its proofs with the driver that it has, and was not drained.

- name: Prepare everything that needs no drain
  when: gpufleet_plan.upgrade.builds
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
  loop: "{{ gpufleet_plan.upgrade.stages }}"
  loop_control:
    loop_var: _upgrade_side
