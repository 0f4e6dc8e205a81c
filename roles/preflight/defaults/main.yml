---
# Written by `make generated` from meta/argument_specs.yml, which describes each variable.
gpufleet_components:  # noqa: var-naming[no-role-prefix]
  - driver
  - cuda
  - containers
gpufleet_allow_reboot: false  # noqa: var-naming[no-role-prefix]
gpufleet_reboot_timeout: 1800  # noqa: var-naming[no-role-prefix]
gpufleet_package_lock_timeout: 300  # noqa: var-naming[no-role-prefix]
gpufleet_ignore_gpus: []  # noqa: var-naming[no-role-prefix]
gpufleet_python_paths: []  # noqa: var-naming[no-role-prefix]
gpufleet_python_paths_timeout: 30  # noqa: var-naming[no-role-prefix]
gpufleet_known_findings: []  # noqa: var-naming[no-role-prefix]
gpufleet_catalog: {}  # noqa: var-naming[no-role-prefix]
gpufleet_proxy_exceptions:  # noqa: var-naming[no-role-prefix]
  - localhost
  - 127.0.0.1
gpufleet_download_on_controller: false  # noqa: var-naming[no-role-prefix]
gpufleet_allow_uninstall: false  # noqa: var-naming[no-role-prefix]
