---
- name: Note that the node is being drained
  gpufleet.stack.upgrade_state:
    step: draining
    work: "{{ gpufleet_plan.upgrade.work }}"
  register: _upgrade_begun

- name: Take the node out of service
  block:
    - name: Drain
      ansible.builtin.import_tasks: drain.yml
  rescue:
    - name: Keep the reason
      ansible.builtin.set_fact:
        _upgrade_failure: "{{ ansible_failed_result }}"

    - name: Return the node, whose driver is untouched
      ansible.builtin.include_tasks: return.yml
      when: _upgrade_begun.phase == 'draining'

    - name: Stop here
      gpufleet.stack.refuse:
        findings: "{{ _upgrade_failure.findings | default(omit) }}"
        id: drain-failed
        message: "{{ _upgrade_failure.msg | default('The drain failed.') }}"

- name: Go forward, unless an earlier run had begun to go back
  when: _upgrade_begun.phase != 'rolling-back'
  block:
    - name: Note that the swap begins
      gpufleet.stack.upgrade_state:
        step: swapping

    - name: Swap and prove
      ansible.builtin.include_tasks: swap.yml
      vars:
        _upgrade_side: new

    - name: Note the success
      gpufleet.stack.record:
        reached: upgraded
  rescue:
    - name: Record why the new driver failed
      gpufleet.stack.record:
        result: "{{ ansible_failed_result }}"
        task: "{{ ansible_failed_task.name | default(omit) }}"

- name: Roll back
  ansible.builtin.include_tasks: roll_back.yml
  when: "'upgraded' not in ansible_facts.gpufleet_run.reached"

- name: Boot the new kernel from now on
  gpufleet.stack.default_kernel:
    release: "{{ gpufleet_plan.upgrade.work.kernel.new }}"
  when: "'upgraded' in ansible_facts.gpufleet_run.reached and gpufleet_plan.upgrade.work.kernel is not none"

- name: Put the node back into service
  ansible.builtin.import_tasks: return.yml
