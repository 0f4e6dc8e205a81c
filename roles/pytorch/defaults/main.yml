---
# Written by `make generated` from meta/argument_specs.yml, which describes each variable.
pytorch_check_timeout: 900
pytorch_index_url: https://download.pytorch.org/whl
pytorch_across_nodes: true
pytorch_all_reduce_timeout: 180
