---
argument_specs:
  main:
    short_description: Stage a node's next driver or kernel while its jobs run
    description:
      - Alone, the role only stages. The playbook C(gpufleet.stack.upgrade) goes on to drain, swap, prove and return each node.
    examples: |
      - name: Compile tomorrow's driver while jobs run
        hosts: gpu_nodes
        become: true
        vars:
          nvidia_driver_version: 580
        roles:
          - role: gpufleet.stack.upgrade
    options:
      gpufleet_upgrade_batch:
        description: The most nodes that are out of service at once, as a number or a percentage of the fleet.
        type: raw
        default: 1
      gpufleet_upgrade_max_failures:
        description: More failed nodes stop the rollout. A failed canary always does.
        type: int
        default: 0
      gpufleet_upgrade_stage_only:
        description: Build the new driver and stop before any drain.
        type: bool
        default: false
      gpufleet_upgrade_drain_timeout:
        description: Seconds to wait for a node's jobs.
        type: int
        default: 3600
      gpufleet_upgrade_on_timeout:
        description: What then becomes of the node. It returns to service with its old driver, or drains on for a later run.
        type: str
        choices: [return, keep_draining]
        default: return
      gpufleet_upgrade_canaries:
        description: Hosts that go first, one at a time. By default the first of each kind that is empty.
        type: list
        elements: str
        default: []
      gpufleet_upgrade_abort:
        description: Undo what an earlier run left unfinished, and begin nothing.
        type: bool
        default: false
      gpufleet_upgrade_allow_no_fallback:
        description: Consent to upgrade a node whose present driver fails its proofs, or is not in the catalog.
        type: bool
        default: false
      gpufleet_upgrade_kill_jobs:
        description: Consent to end the jobs that are left when that time is up, and to evict pods with an C(emptyDir).
        type: bool
        default: false
      gpufleet_upgrade_stop_services:
        description: Units that are stopped for the swap if they hold a GPU, and started again. Any other holder counts as a job.
        type: list
        elements: str
        default: [nvidia-dcgm, dcgm, dcgm-exporter, nvidia-dcgm-exporter, nvidia-imex, nvidia-powerd, slurmd]
      gpufleet_upgrade_kubectl_drain_options:
        description: More options for C(kubectl drain), such as V(--delete-emptydir-data) to evict pods that have an C(emptyDir).
        type: list
        elements: str
        default: []
      gpufleet_upgrade_drain_tasks:
        description: The absolute path of a file of the site's own tasks that take a node out of service. They may run twice.
        type: str
      gpufleet_upgrade_check_tasks:
        description: Likewise, tasks that check the node after our proofs. If one fails, the node is rolled back.
        type: str
      gpufleet_upgrade_return_tasks:
        description: Likewise, tasks that put it back into service.
        type: str
      gpufleet_upgrade_take_over:
        description: Take a node from a run that was killed on another controller, without waiting for its lease to end.
        type: bool
        default: false
