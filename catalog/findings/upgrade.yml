---
# What a rolling upgrade can meet.
drain-timeout:
  title: Jobs outlasted the drain
  severity: error
  cause: Jobs, or pods under a disruption budget, were still there when time was up. The node is in service with its old driver.
  fix: Run again later, raise gpufleet_upgrade_drain_timeout, or consent with gpufleet_upgrade_kill_jobs.
drain-failed:
  title: The node could not be drained
  severity: error
  cause: The scheduler or the site's own tasks refused. The driver was not touched.
  fix: Mend what the evidence shows, and run again.
upgrade-rolled-back:
  title: The upgrade was rolled back
  severity: error
  cause: The new driver or kernel failed to install, to load or to pass a proof. The node's other findings say how.
  fix: The node is in service as it was. Choose another release, or mend the cause and run again.
upgrade-stuck:
  title: The node stays drained
  severity: error
  cause: The upgrade failed, and so did the way back.
  fix: Mend what the node's other findings name, then run upgrade again, which proves the node and returns it.
upgrade-halted:
  title: The rollout stopped before this node
  severity: warning
  cause: A canary failed, or more nodes than gpufleet_upgrade_max_failures. The evidence names them.
  fix: Mend those nodes' findings and run again. The new driver stays staged here.
upgrade-unfinished:
  title: An upgrade has not finished
  severity: error
  cause: One is running now, or its controller was killed. The node may be drained and between two drivers.
  fix: Run the playbook gpufleet.stack.upgrade, which finishes or undoes it.
  node_fault: true
kernel-update-blocked:
  title: The new kernel cannot be used
  severity: error
  cause: A module that the node needs does not build for it, or it did not boot.
  fix: Update that module, or choose another kernel.
gpu-settings-lost:
  title: A GPU setting could not be restored
  severity: error
  cause: The driver refused a power limit, a mode or a MIG instance that the GPU had before.
  fix: Read the evidence. The former settings are in /var/lib/gpufleet/upgrade.json until the upgrade ends.
proof-busy:
  title: A GPU was taken before the new driver was proved
  severity: error
  cause: Something that the drain does not control started on the node. An unproved driver is not kept.
  fix: Stop what the evidence names, or list its unit in gpufleet_upgrade_stop_services, and run again.
