---
# Written by `make generated` from meta/argument_specs.yml, which describes each variable.
acceptance_seconds: 300
acceptance_expect: {}
acceptance_nccl: true
acceptance_nccl_environment: {}
acceptance_nccl_timeout: 180
