---
# Written by `make generated` from meta/argument_specs.yml, which describes each variable.
gpufleet_upgrade_batch: 1  # noqa: var-naming[no-role-prefix]
gpufleet_upgrade_max_failures: 0  # noqa: var-naming[no-role-prefix]
gpufleet_upgrade_stage_only: false  # noqa: var-naming[no-role-prefix]
gpufleet_upgrade_drain_timeout: 3600  # noqa: var-naming[no-role-prefix]
gpufleet_upgrade_on_timeout: return  # noqa: var-naming[no-role-prefix]
gpufleet_upgrade_canaries: []  # noqa: var-naming[no-role-prefix]
gpufleet_upgrade_abort: false  # noqa: var-naming[no-role-prefix]
gpufleet_upgrade_allow_no_fallback: false  # noqa: var-naming[no-role-prefix]
gpufleet_upgrade_kill_jobs: false  # noqa: var-naming[no-role-prefix]
gpufleet_upgrade_stop_services:  # noqa: var-naming[no-role-prefix]
  - nvidia-dcgm
  - dcgm
  - dcgm-exporter
  - nvidia-dcgm-exporter
  - nvidia-imex
  - nvidia-powerd
  - slurmd
gpufleet_upgrade_kubectl_drain_options: []  # noqa: var-naming[no-role-prefix]
gpufleet_upgrade_take_over: false  # noqa: var-naming[no-role-prefix]
