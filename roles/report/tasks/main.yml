---
- name: Write the report  # noqa: run-once[task]
  gpufleet.stack.write_report:
    dir: "{{ gpufleet_report_dir }}"
    findings_url: "{{ gpufleet_report_findings_url | default(omit) }}"
    purpose: "{{ _gpufleet_purpose | default(omit) }}"
  run_once: true
  delegate_to: localhost
  register: _report_written

- name: Fail the nodes that have an error
  ansible.builtin.fail:
    msg: "{{ _report_written.errors[inventory_hostname] | join(', ') }}: see the report above"
  when: inventory_hostname in _report_written.errors
