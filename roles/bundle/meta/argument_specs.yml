---
argument_specs:
  main:
    short_description: Collect all that the saved nodes' plans need into the folder gpufleet_bundle
    description:
      - Runs on a connected controller, from the files that C(doctor) saved in C(gpufleet_report_dir).
    examples: |
      - name: Make a bundle for the nodes that doctor has saved
        hosts: localhost
        gather_facts: false
        vars:
          gpufleet_bundle: /srv/gpufleet-bundle
        roles:
          - role: gpufleet.stack.bundle
    options:
      bundle_nodes:
        description: The saved nodes to make the bundle for. By default all.
        type: list
        elements: str
        default: []
      bundle_builders:
        description: >-
          For each platform, such as C(rocky-9-x86_64), the connected host of that platform that collects its packages.
          By default the controller.
        type: dict
        default: {}
      bundle_extra_packages:
        description: More packages to collect, such as the compiler of a kernel that is not booted yet.
        type: list
        elements: str
        default: []
      bundle_controller:
        description: Also collect this collection and the wheels of Ansible and the other Python requirements.
        type: bool
        default: true
      bundle_pip_arguments:
        description: >-
          Arguments for C(pip download) if the other controller differs from this one, such as
          C([--python-version=3.11, ansible-core==2.16.14]).
        type: list
        elements: str
        default: []
