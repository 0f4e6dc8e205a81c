---
# The node's watch, gpufleet-health.

health-fault-open:
  title: The node's watch holds a fault open
  severity: error
  cause: A fault stays, also across a reboot, until the driver shows no more of it and a kernel proof has passed.
  fix: "Admin: do what gpufleet-health says on the node. It then proves the GPU and closes the fault by itself."

gpu-keeps-failing:
  title: A card keeps failing
  severity: error
  cause: It has had three faults within 30 days, in this node or in others. A reset does not mend it for long.
  fix: "Admin: send the vendor what the support playbook makes. Vendor: replace it. To keep it, run gpufleet-health --release."
  hardware: true

health-limit-reached:
  title: An unfit node stays in service
  severity: warning
  cause: As many nodes as health_max_drained allows are out. Many faults at once often have one cause, or are false alarms.
  fix: "Admin: mend the nodes that are out, drain this one yourself, or raise health_max_drained."

health-cannot-act:
  title: The watch cannot ask its scheduler
  severity: warning
  cause: Without an answer it cannot know how many nodes are out, so it drains nothing and only records.
  fix: "Admin: make sure that scontrol, or kubectl with the kubelet's kubeconfig, works for root on the node."

health-not-running:
  title: gpufleet-health does not run
  severity: warning
  cause: Its timer is stopped or masked, or its checks do not end. No fault would be noticed.
  fix: "Admin: read journalctl -u gpufleet-health, and run systemctl start gpufleet-health.timer."
