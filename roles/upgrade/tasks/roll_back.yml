---
- name: Stop, since no driver worked here before
  gpufleet.stack.refuse:
    id: upgrade-stuck
    message: The repair failed, and there is no working driver to go back to. The node stays drained.
  when: gpufleet_plan.upgrade.work.old is none

- name: Go back to what worked
  block:
    - name: Note that the rollback begins
      gpufleet.stack.upgrade_state:
        step: rolling-back

    # The old driver may not build for the new kernel, while the new one is built for both.
    - name: Boot the old kernel first
      ansible.builtin.include_tasks: swap_kernel.yml
      vars:
        _upgrade_side: old
      when: gpufleet_plan.upgrade.work.kernel is not none

    - name: Free the GPUs again
      ansible.builtin.import_tasks: release.yml

    - name: Swap back and prove
      ansible.builtin.include_tasks: swap.yml
      vars:
        _upgrade_side: old

    - name: Record the rollback
      gpufleet.stack.record:
        result:
          findings:
            - id: upgrade-rolled-back
              message: The upgrade failed; driver {{ gpufleet_plan.upgrade.work.old.version }} is back and proved.
              evidence: []
  rescue:
    - name: Record why that failed too
      gpufleet.stack.record:
        result: "{{ ansible_failed_result }}"
        task: "{{ ansible_failed_task.name | default(omit) }}"

    - name: Leave the node drained
      gpufleet.stack.refuse:
        id: upgrade-stuck
        message: Neither the new driver nor an old one could be proved. The node stays drained.
