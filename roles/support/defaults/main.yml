---
# Written by `make generated` from meta/argument_specs.yml, which describes each variable.
gpufleet_support_timeout: 60  # noqa: var-naming[no-role-prefix]
