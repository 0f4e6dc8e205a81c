---
- name: Test the node
  vars:
    _gpufleet_purpose: verify  # noqa: var-naming[no-role-prefix]
  block:
    - name: Observe it, and stop it if it has a fault
      ansible.builtin.include_role: {name: gpufleet.stack.preflight, rolespec_validate: false}

    - name: Refuse a node that is in service
      ansible.builtin.include_role: {name: gpufleet.stack.verify, tasks_from: out_of_service, rolespec_validate: false}

    - name: Run the tests
      ansible.builtin.include_tasks: tests.yml
      when: not ansible_check_mode
  rescue:
    - name: Note why the node stopped
      gpufleet.stack.record:
        result: "{{ ansible_failed_result }}"
        task: "{{ ansible_failed_task.name | default(omit) }}"

- name: Judge each node against the others  # noqa: run-once[task]
  gpufleet.stack.acceptance:
    step: judge
  run_once: true
  when: not ansible_check_mode

- name: Note the judgement
  gpufleet.stack.acceptance:
    step: record
  when: not ansible_check_mode

- name: Write the report and the sheets
  ansible.builtin.import_role: {name: gpufleet.stack.report, rolespec_validate: false}
  vars:
    _gpufleet_purpose: verify  # noqa: var-naming[no-role-prefix]
