---
# Shared by every scenario. A scenario lists its platforms; GPUFLEET_LAB_IMAGE chooses their base image.
prerun: false
driver:
  name: default
provisioner:
  name: ansible
  env:
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/collections
    ANSIBLE_PIPELINING: "true"
    ANSIBLE_DISPLAY_SKIPPED_HOSTS: "false"
    ANSIBLE_CALLBACK_RESULT_FORMAT: yaml
  inventory:
    group_vars:
      all:
        gpufleet_report_dir: ${MOLECULE_EPHEMERAL_DIRECTORY}/reports
  playbooks:
    create: ../common/create.yml
    converge: converge.yml
    side_effect: ../common/offline.yml
    destroy: ../common/destroy.yml
verifier:
  name: testinfra
scenario:
  # verify takes a folder: given a file, it runs nothing and succeeds.
  test_sequence:
    - destroy
    - create
    - check
    - verify ../common/unchanged
    - converge
    - side_effect
    - idempotence
    - verify tests
    - destroy
