---
# Prometheus alert rules for the metrics of gpufleet-health. Name this file under rule_files.
groups:
  - name: gpufleet-health
    rules:
      - alert: GpuFault
        expr: gpufleet_health_finding{severity="error"} == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has {{ $labels.id }}{{ with $labels.pci_address }} at {{ . }}{{ end }}"
          description: Run gpufleet-health on the node for the evidence and the fix.

      - alert: GpuFaultStillInService
        expr: gpufleet_health_scheduler{outcome=~"limit|unchecked"} == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is unfit, and {{ $labels.scheduler }} still gives it jobs"
          description: Either health_max_drained is reached, or the node cannot ask its scheduler.

      - alert: GpuWarning
        expr: gpufleet_health_finding{severity="warning", id!~"health-.*|gpu-signal-unknown"} == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has {{ $labels.id }}{{ with $labels.pci_address }} at {{ . }}{{ end }}"
          description: The node works. Run gpufleet-health on it for the evidence and the fix.

      - alert: GpuHealthUnknown
        expr: gpufleet_health_status{status="unknown"} == 1 unless ignoring (status) gpufleet_health_paused == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The health of {{ $labels.instance }} is unknown"
          description: Run gpufleet-health on the node for the reason.

      - alert: GpuHealthPausedTooLong
        expr: gpufleet_health_paused == 1
        for: 6h
        labels: {severity: warning}
        annotations:
          summary: "An upgrade has paused the checks on {{ $labels.instance }} for six hours"
          description: Finish or abort the upgrade.

      # The first part is a file that grows old, the second one that has gone while the exporter answers.
      - alert: GpuHealthCheckStopped
        expr: >-
          time() - gpufleet_health_check_timestamp_seconds > 600
          or (max_over_time(gpufleet_health_check_timestamp_seconds[1d]) unless gpufleet_health_check_timestamp_seconds)
          and on (instance, job) up == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "gpufleet-health has stopped on {{ $labels.instance }}"
          description: Read systemctl status gpufleet-health.timer and journalctl -u gpufleet-health on the node.
