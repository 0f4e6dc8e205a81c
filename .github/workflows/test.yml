---
name: Test
"on":
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: 17 3 * * 1

permissions:
  contents: read

jobs:
  make:
    name: make test
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    container:
      image: debian:12
      options: --privileged --volume /var/lib/containers
    steps:
      # The test of a takeover checks the first release out, and without git there would be no history.
      - run: apt-get update && apt-get install --yes git
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - run: git config --global --add safe.directory "$PWD"
      - uses: ./.github/actions/lab
      - run: make ${{ github.event_name == 'schedule' && 'test-full' || 'test' }}
      - uses: actions/upload-artifact@v4
        if: failure()
        with: {name: lab-logs, path: tests/output}

  molecule:
    name: Molecule on ${{ matrix.image }}, ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    container:
      image: debian:12
      options: --privileged --volume /var/lib/containers
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        image:
          - docker.io/library/ubuntu:20.04
          - docker.io/library/ubuntu:22.04
          - docker.io/library/ubuntu:24.04
          - docker.io/library/ubuntu:26.04
          - bookworm
          - trixie
          - docker.io/rockylinux/rockylinux:8
          - docker.io/rockylinux/rockylinux:9
          - docker.io/rockylinux/rockylinux:10
          - docker.io/library/almalinux:8
          - docker.io/library/almalinux:9
          - docker.io/library/almalinux:10
        include:
          - {image: "docker.io/library/ubuntu:20.04", ansible: "2.16"}
          - {image: "docker.io/rockylinux/rockylinux:8", ansible: "2.16"}
          - {image: "docker.io/library/almalinux:8", ansible: "2.16"}
    env:
      GPUFLEET_LAB_IMAGE: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/lab
      - run: make .venv/ready
      - run: .venv/bin/pip install 'ansible-core==${{ matrix.ansible }}.*'
        if: matrix.ansible
      - run: .venv/bin/pytest tests/scenarios/test_molecule.py -k default

  # CentOS 7's systemd needs cgroup v1, and RHEL's images need a subscription for what DKMS builds with. GitHub's
  # machines have neither, so the variables LAB_RUNNER and LAB_ARM_RUNNER name Debian 12 runners of your own that run
  # jobs as root.
  molecule-on-own-runner:
    name: Molecule on ${{ matrix.image }}, ${{ matrix.runner }}
    if: (vars.LAB_RUNNER != '' || vars.LAB_ARM_RUNNER != '') && github.event_name != 'pull_request'
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        runner: ["${{ vars.LAB_RUNNER }}", "${{ vars.LAB_ARM_RUNNER }}"]
        image:
          - docker.io/library/centos:7
          - registry.access.redhat.com/ubi8/ubi
          - registry.access.redhat.com/ubi9/ubi
          - registry.access.redhat.com/ubi10/ubi
        exclude:
          - runner: ""
        include:
          - {image: "docker.io/library/centos:7", ansible: "2.16"}
          - {image: registry.access.redhat.com/ubi8/ubi, ansible: "2.16"}
    env:
      GPUFLEET_LAB_IMAGE: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v4
      - run: make system-packages .venv/ready
      - run: .venv/bin/pip install 'ansible-core==${{ matrix.ansible }}.*'
        if: matrix.ansible
      - run: .venv/bin/pytest tests/scenarios/test_molecule.py -k default
