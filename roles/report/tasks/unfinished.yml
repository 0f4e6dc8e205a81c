---
- name: Write a report that stands until the run ends  # noqa: run-once[task]
  gpufleet.stack.write_report:
    dir: "{{ gpufleet_report_dir }}"
    findings_url: "{{ gpufleet_report_findings_url | default(omit) }}"
    purpose: "{{ _gpufleet_purpose | default(omit) }}"
    unfinished: true
  run_once: true
  delegate_to: localhost
