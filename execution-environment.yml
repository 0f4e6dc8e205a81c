---
# An image for AWX, ansible-runner and ansible-navigator. docs/report.md has the commands.
version: 3

images:
  base_image:
    name: quay.io/centos/centos:stream9

dependencies:
  python_interpreter:
    package_system: python3.12
    python_path: /usr/bin/python3.12
  ansible_core:
    # The last that manages EL7 and EL8. Without such nodes, any later release will do.
    package_pip: ansible-core>=2.16,<2.17
  ansible_runner:
    package_pip: ansible-runner
  galaxy:
    collections:
      # Its requirements.txt brings the Python packages.
      - name: collection/gpufleet-stack-2.0.0.tar.gz
        type: file
  system:
    - openssh-clients [platform:rpm]
    - sshpass [platform:rpm]

additional_build_files:
  - src: gpufleet-stack-*.tar.gz
    dest: collection
