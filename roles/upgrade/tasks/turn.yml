---
# A node that an earlier run left drained is finished even after a halt.
- name: Upgrade the node
  ansible.builtin.include_tasks: drain_to_return.yml
  when: not _gpufleet_rollout.halted or gpufleet_plan.upgrade.phase is not none

- name: Say why the node was not upgraded
  gpufleet.stack.record:
    result:
      findings:
        - id: upgrade-halted
          message: The rollout stopped before this node, which was neither drained nor changed.
          evidence: "{{ _gpufleet_rollout.failed }}"
  when: _gpufleet_rollout.halted and gpufleet_plan.upgrade.phase is none
