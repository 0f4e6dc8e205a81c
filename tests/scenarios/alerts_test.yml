---
# For `promtool test rules`, beside roles/health/files/alerts.yml. Each test lists all that fires, so a false alarm fails too.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: A fault, a warning, and a node that the limit keeps in service
    interval: 1m
    input_series:
      - series: gpufleet_health_finding{instance="a", id="gpu-off-bus", severity="error", pci_address="0000:1a:00.0"}
        values: 1x30
      - series: gpufleet_health_finding{instance="b", id="pcie-replays", severity="warning"}
        values: 1x30
      - series: gpufleet_health_finding{instance="c", id="pcie-replays", severity="warning"}
        values: 1x5 stale
      - series: gpufleet_health_scheduler{instance="a", scheduler="slurm", outcome="limit"}
        values: 1x30
      - series: gpufleet_health_scheduler{instance="d", scheduler="slurm", outcome="drained"}
        values: 1x30
    alert_rule_test:
      - eval_time: 1m
        alertname: GpuFault
        exp_alerts:
          - exp_labels: {instance: a, id: gpu-off-bus, severity: critical, pci_address: "0000:1a:00.0"}
            exp_annotations:
              summary: a has gpu-off-bus at 0000:1a:00.0
              description: Run gpufleet-health on the node for the evidence and the fix.
    promql_expr_test:
      - eval_time: 20m
        expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="GpuFault", instance="a"}', value: 1}
          - {labels: '{alertname="GpuFaultStillInService", instance="a"}', value: 1}
          - {labels: '{alertname="GpuWarning", instance="b"}', value: 1}

  - name: Unknown, unless an upgrade has paused the checks
    interval: 1m
    input_series:
      - {series: 'gpufleet_health_status{instance="a", status="unknown"}', values: 1x400}
      - {series: 'gpufleet_health_paused{instance="a"}', values: 0x400}
      - {series: 'gpufleet_health_status{instance="b", status="unknown"}', values: 1x400}
      - {series: 'gpufleet_health_paused{instance="b"}', values: 1x400}
    promql_expr_test:
      - eval_time: 20m
        expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="GpuHealthUnknown", instance="a"}', value: 1}
      - eval_time: 370m
        expr: count by (alertname) (ALERTS{alertstate="firing", instance="b"})
        exp_samples:
          - {labels: '{alertname="GpuHealthPausedTooLong"}', value: 1}

  - name: A check that has stopped, one whose file has gone, one that runs, and a node that is down
    interval: 1m
    input_series:
      - {series: 'gpufleet_health_check_timestamp_seconds{instance="old", job="n"}', values: 0x30}
      - {series: 'gpufleet_health_check_timestamp_seconds{instance="gone", job="n"}', values: 0+60x5 stale}
      - {series: 'gpufleet_health_check_timestamp_seconds{instance="runs", job="n"}', values: 0+60x30}
      - {series: 'gpufleet_health_check_timestamp_seconds{instance="down", job="n"}', values: 0+60x5 stale}
      - {series: 'up{instance="gone", job="n"}', values: 1x30}
      - {series: 'up{instance="runs", job="n"}', values: 1x30}
      - {series: 'up{instance="down", job="n"}', values: 1x5 0x25}
    promql_expr_test:
      - eval_time: 20m
        expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="GpuHealthCheckStopped", instance="gone"}', value: 1}
          - {labels: '{alertname="GpuHealthCheckStopped", instance="old"}', value: 1}
