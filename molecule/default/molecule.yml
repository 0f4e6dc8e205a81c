---
# The whole of site.yml, on a node with no compiler, DKMS or kernel headers: apt really installs them.
platforms:
  - name: v100
    groups: [gpu_nodes]
    lab:
      gpus: [V100, V100]
      image: bare
      headers: available
      nouveau: bound
provisioner:
  inventory:
    group_vars:
      all:
        gpufleet_components: [driver, cuda]
        gpufleet_allow_reboot: true
  playbooks:
    converge: ../../site.yml
scenario:
  test_sequence:
    [destroy, create, check, verify ../common/unchanged, verify tests/bare, converge, side_effect, idempotence, verify tests/converged, destroy]
