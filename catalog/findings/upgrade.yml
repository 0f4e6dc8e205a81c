---
# What a rolling upgrade can meet.
drain-timeout:
  title: Jobs outlasted the drain
  severity: error
  cause: Jobs, or pods under a disruption budget, were still there when time was up. The driver was not touched.
  fix: Run again later, set gpufleet_upgrade_on_timeout to keep_draining, or consent with gpufleet_upgrade_kill_jobs.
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
  cause: It was left draining, or its controller was killed. The node may be drained and between two drivers.
  fix: Run the playbook gpufleet.stack.upgrade, which finishes it, or with gpufleet_upgrade_abort undoes it.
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
upgrade-running:
  title: An upgrade is at work on the node
  severity: warning
  cause: Another run holds the node's lease. The node may be drained and between two drivers.
  fix: Look again when that run has ended.
  node_fault: true
upgrade-draining:
  title: The node goes on draining
  severity: info
  cause: Its jobs outlasted the run, and gpufleet_upgrade_on_timeout is keep_draining.
  fix: Run again later. gpufleet_upgrade_abort returns the node to service.
upgrade-no-room:
  title: The batch is full
  severity: error
  cause: The nodes in the evidence are still draining, stuck or lost, and count against gpufleet_upgrade_batch.
  fix: Run again when they are done. To go on without a stuck node, leave it out with --limit.
upgrade-set-aside:
  title: The node was set aside
  severity: error
  cause: It failed a proof before its driver was touched. It does not count against the rollout.
  fix: Mend what its other findings name. If the present driver is the cause, set gpufleet_upgrade_allow_no_fallback.
upgrade-resumed:
  title: The node gets the driver of an earlier run
  severity: warning
  cause: That run was cut short in the middle of the swap.
  fix: Run again for the version that you asked for.
  of_the_plan: true
upgrade-undone:
  title: An unfinished upgrade was undone
  severity: info
  cause: The run was an abort, or no longer asks for that change.
  fix: Nothing. The node is in service with its old driver.
upgrade-left-drained:
  title: The node stays drained in Slurm
  severity: warning
  cause: Someone or something drained it while the upgrade was at work.
  fix: See to the reason in the evidence, and resume the node with scontrol.
drain-interrupted:
  title: A drain was called off
  severity: error
  cause: The rollout stopped, the run ended, or an idle node needed the place.
  fix: Run again.
