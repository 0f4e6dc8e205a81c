---
# Written by `make generated` from meta/argument_specs.yml, which describes each variable.
jax_check_timeout: 900
