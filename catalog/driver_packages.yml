---
# The driver as packages, by source and then by platform, distribution or family. The first set whose `from` branch
# is reached applies. `pin` lists the name patterns that apt is told to keep at the driver's version.
driver_packages:
  nvidia:
    ubuntu:
      repository: {suite: /}
      pin: &nvidia_names ["*nvidia*", "libcuda*", "libnv*", "libxnvctrl*", "cuda-drivers*"]
      sets:
        - from: 590
          open: ["nvidia-dkms-open={version}"]
          proprietary: ["nvidia-dkms={version}"]
          common: ["libnvidia-compute={version}", "nvidia-persistenced={version}"]
          fabric_manager: ["nvidia-fabricmanager={version}"]
        - from: 580
          open: ["nvidia-open-{branch}={version}"]
          proprietary: ["cuda-drivers-{branch}={version}"]
          fabric_manager: ["nvidia-fabricmanager={version}"]
        - from: 560
          open: ["nvidia-open-{branch}={version}"]
          proprietary: ["cuda-drivers-{branch}={version}"]
          fabric_manager: ["nvidia-fabricmanager-{branch}={version}"]
        - open: ["nvidia-driver-{branch}-open={version}"]
          proprietary: ["cuda-drivers-{branch}={version}"]
          fabric_manager: ["nvidia-fabricmanager-{branch}={version}"]
    debian:
      repository: {suite: /}
      pin: *nvidia_names
      sets:
        - from: 580
          open: ["nvidia-kernel-open-dkms={version}"]
          proprietary: ["nvidia-kernel-dkms={version}"]
          common: ["nvidia-driver-cuda={version}"]
          fabric_manager: ["nvidia-fabricmanager={version}"]
        - open: ["nvidia-kernel-open-dkms={version}"]
          proprietary: ["nvidia-kernel-dkms={version}"]
          common: ["nvidia-driver-cuda={version}"]
          fabric_manager: ["nvidia-fabricmanager-{branch}={version}"]
    rhel7:
      sets:
        - proprietary: ["nvidia-driver-latest-dkms={version}", "nvidia-driver-latest-dkms-cuda={version}"]
          fabric_manager: ["nvidia-fabric-manager={version}"]
    el:
      # Naming exact versions needs every stream's packages in view.
      repository: {options: {module_hotfixes: 1}}
      sets:
        - from: 580
          open: ["kmod-nvidia-open-dkms={version}"]
          proprietary: ["kmod-nvidia-latest-dkms={version}"]
          common: ["nvidia-driver-cuda={version}"]
          fabric_manager: ["nvidia-fabricmanager={version}"]
        - open: ["kmod-nvidia-open-dkms={version}"]
          proprietary: ["kmod-nvidia-latest-dkms={version}"]
          common: ["nvidia-driver-cuda={version}"]
          fabric_manager: ["nvidia-fabric-manager={version}"]
  distribution:
    ubuntu:
      pin: *nvidia_names
      sets:
        - open: ["nvidia-headless-{branch}-server-open={version}"]
          proprietary: ["nvidia-headless-{branch}-server={version}"]
          common: ["nvidia-utils-{branch}-server={version}"]
          fabric_manager: ["nvidia-fabricmanager-{branch}={version}"]
    debian12:
      version: "535.261.03"
      fix: &components >-
        Add contrib, non-free and non-free-firmware to the node's Debian sources. If those offer another release,
        name it in nvidia_driver_version.
      pin: *nvidia_names
      sets: &debian_sets
        - open: ["nvidia-open-kernel-dkms={version}"]
          proprietary: ["nvidia-kernel-dkms={version}"]
          common: ["nvidia-smi={version}", "libcuda1={version}", nvidia-persistenced]
    debian13:
      version: "550.163.01"
      fix: *components
      pin: *nvidia_names
      sets: *debian_sets

driver_repositories:
  cuda:
    url: https://developer.download.nvidia.com/compute/cuda/repos/{platform}/{architecture}/
    architectures: {x86_64: x86_64, aarch64: sbsa}
    keys:
      ubuntu2004: &key_2022 {file: 3bf863cc.pub, fingerprint: EB693B3035CD5710E231E123A4B469963BF863CC}
      ubuntu2204: *key_2022
      ubuntu2404: *key_2022
      ubuntu2604: {file: 60DF8A40.pub, fingerprint: 14BAFBC7562AD710CA04E69905FBB6DA60DF8A40}
      debian12: *key_2022
      debian13: {file: 8793F200.pub, fingerprint: 02182E60104FCDC26EAE1B8597A5D4CB8793F200}
      rhel7: &key_el {file: D42D0685.pub, fingerprint: 610C7B14E068A878070DA4E99CD0A493D42D0685}
      rhel8: *key_el
      rhel9: *key_el
      rhel10: {file: CDF6BA43.pub, fingerprint: 327FC5D76A76DC2099AEF71F7ABC4241CDF6BA43}
  epel:
    rhel7:
      url: https://archives.fedoraproject.org/pub/archive/epel/7/{architecture}/
      key_url: https://archives.fedoraproject.org/pub/archive/epel/RPM-GPG-KEY-EPEL-7
      fingerprint: 91E97D7C4A5E96F17F3E888F6A2FAEA2352C64E5
    rhel8:
      url: https://dl.fedoraproject.org/pub/epel/8/Everything/{architecture}/
      key_url: https://dl.fedoraproject.org/pub/epel/RPM-GPG-KEY-EPEL-8
      fingerprint: 94E279EB8D8F25B21810ADF121EA45AB2F86D6A1
    rhel9:
      url: https://dl.fedoraproject.org/pub/epel/9/Everything/{architecture}/
      key_url: https://dl.fedoraproject.org/pub/epel/RPM-GPG-KEY-EPEL-9
      fingerprint: FF8AD1344597106ECE813B918A3872BF3228467C
    rhel10:
      url: https://dl.fedoraproject.org/pub/epel/10/Everything/{architecture}/
      key_url: https://dl.fedoraproject.org/pub/epel/RPM-GPG-KEY-EPEL-10
      fingerprint: 7D8D15CBFC4E62688591FB2633D98517E37ED158
  # CentOS 7 after its end of life. Software Collections has the compilers of later kernels.
  vault-os:
    centos7-x86_64:
      url: https://vault.centos.org/7.9.2009/os/x86_64/
      <<: &vault_key
        key_url: https://vault.centos.org/7.9.2009/os/x86_64/RPM-GPG-KEY-CentOS-7
        fingerprint: 6341AB2753D78A78A7C27BB124C6A8A7F4A80EB5
  vault-updates:
    centos7-x86_64: {<<: *vault_key, url: "https://vault.centos.org/7.9.2009/updates/x86_64/"}
  vault-extras:
    centos7-x86_64: {<<: *vault_key, url: "https://vault.centos.org/7.9.2009/extras/x86_64/"}
  vault-sclo:
    centos7-x86_64:
      url: https://vault.centos.org/7.9.2009/sclo/x86_64/rh/
      key_url: https://www.centos.org/keys/RPM-GPG-KEY-CentOS-SIG-SCLo
      fingerprint: C4DBD535B1FBBA14F8BA64A84EB84E71F2EE9D55
