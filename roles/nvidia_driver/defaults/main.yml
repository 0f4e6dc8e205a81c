---
# Written by `make generated` from meta/argument_specs.yml, which describes each variable.
nvidia_driver_version: auto
nvidia_driver_allow_downgrade: false
nvidia_driver_flavor: auto
nvidia_driver_method: auto
nvidia_driver_package_source: nvidia
nvidia_driver_packages: []
nvidia_driver_installer_flags: []
nvidia_driver_module_params: {}
nvidia_driver_persistence: true
