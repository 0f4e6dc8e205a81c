---
# Written by `make generated` from meta/argument_specs.yml, which describes each variable.
gpufleet_report_dir: reports  # noqa: var-naming[no-role-prefix]
gpufleet_strict: false  # noqa: var-naming[no-role-prefix]
gpufleet_lock: use  # noqa: var-naming[no-role-prefix]
gpufleet_adopt: false  # noqa: var-naming[no-role-prefix]
gpufleet_plan_for: site  # noqa: var-naming[no-role-prefix]
