---
# Written by `make generated` from meta/argument_specs.yml, which describes each variable.
gpu_settings_for: []
