---
argument_specs:
  main:
    short_description: Write the fleet report, and fail each node that has an error
    description:
      - Works on the controller alone, also in check mode. It reports what the other roles have learnt.
    examples: |
      - name: Prove the GPUs, and write reports/fleet.html
        hosts: gpu_nodes
        become: true
        vars:
          gpufleet_components: [driver]
        roles:
          - role: gpufleet.stack.verify
          - role: gpufleet.stack.report
    options:
      gpufleet_report_dir:
        description: The report folder, relative to where you run the command. Give all hosts the same one.
        type: str
        default: reports
      gpufleet_report_findings_url:
        description: >-
          The address of C(docs/findings.md), for the links of a page that is published. By default they lead to
          the controller's copy.
        type: str
      gpufleet_strict:
        description: A warning fails the run too.
        type: bool
        default: false
      gpufleet_lock:
        description: >-
          C(use) gives a new node the versions in the lock file. C(update) lets it have the newest that fit, and
          records them. C(ignore) neither reads nor writes the file.
        type: str
        choices: [use, update, ignore]
        default: use
      gpufleet_lock_file:
        description: The lock file. By default C(.gpufleet.lock) in the folder of the host's inventory file.
        type: str
      gpufleet_adopt:
        description: Let C(doctor) write the versions that it finds as host variables.
        type: bool
        default: false
      gpufleet_adopt_dir:
        description: Where adopted variables go. By default the inventory's C(host_vars).
        type: str
      gpufleet_plan_for:
        description: The playbook whose work C(plan) predicts.
        type: str
        choices: [site, upgrade]
        default: site
