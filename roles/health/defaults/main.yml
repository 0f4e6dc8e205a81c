---
# Written by `make generated` from meta/argument_specs.yml, which describes each variable.
health_action: record
health_max_drained: 10%
health_timeout: 30
