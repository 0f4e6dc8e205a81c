---
# For a role's rescue. In a play of the user's, a host that fails never reaches the role report, so it is reported here.
- name: Note why the node stopped
  gpufleet.stack.record:
    result: "{{ ansible_failed_result }}"
    task: "{{ ansible_failed_task.name | default(omit) }}"
  register: _report_noted

- name: Report the node now
  gpufleet.stack.write_report:
    dir: "{{ gpufleet_report_dir | default(omit) }}"
    findings_url: "{{ gpufleet_report_findings_url | default(omit) }}"
    alone: true
  when: _gpufleet_purpose is not defined and 'gpufleet.stack.report' in ansible_role_names

- name: Stop the node
  gpufleet.stack.refuse:
    findings: "{{ _report_noted.errors }}"
