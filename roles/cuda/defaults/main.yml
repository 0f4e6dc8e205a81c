---
# Written by `make generated` from meta/argument_specs.yml, which describes each variable.
cuda_version: auto
cuda_extra_versions: []
cuda_on_path: true
cuda_modulefiles: false
cuda_modulefiles_dir: /opt/gpufleet/modulefiles
