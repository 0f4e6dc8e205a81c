---
# Written by `make generated` from meta/argument_specs.yml, which describes each variable.
kernel_headers_packages: []
kernel_headers_kernel_packages: []
kernel_headers_allow_no_fallback: false
kernel_headers_may_lose_modules: []
