---
# Everything that differs between operating systems. A platform is merged over its family.
# `default_gcc` is the major version of plain gcc; `packaged_gcc` lists those that `compiler_packages` can bring.
families:
  debian:
    package_manager: apt
    build_packages: [gcc, make, libc6-dev, kmod, tar]
    toolkit_packages: [gcc, g++, make, perl, libxml2]
    compiler_packages: ["gcc-{major}"]
    compiler_path: /usr/bin/gcc-{major}
    cxx_packages: ["g++-{major}"]
    kernel_packages: ["linux-image-{release}", "linux-headers-{release}"]
    archive_packages: [tar, xz-utils]
    nvlink5_packages: [libibumad3, infiniband-diags]
    rdma_packages: [rdma-core, libibverbs1, ibverbs-providers]
    # Where a distribution has this package, it holds the InfiniBand modules. Cloud images come without it.
    extra_modules: linux-modules-extra-{release}
    signing: &signing {key: /var/lib/gpufleet/signing/mok.key, certificate: /var/lib/gpufleet/signing/mok.der}
  el:
    package_manager: dnf
    build_packages: [gcc, make, glibc-devel, elfutils-libelf-devel, kmod, tar]
    toolkit_packages: [gcc, gcc-c++, make, perl, libxml2]
    compiler_packages: ["gcc-toolset-{major}-gcc"]
    compiler_path: /opt/rh/gcc-toolset-{major}/root/usr/bin/gcc
    cxx_packages: ["gcc-toolset-{major}-gcc-c++"]
    kernel_packages: ["kernel-{release}", "kernel-devel-{release}"]
    archive_packages: [tar, xz]
    nvlink5_packages: [libibumad, infiniband-diags]
    rdma_packages: [rdma-core, libibverbs]
    extra_modules: kernel-modules-extra-{release}
    signing: *signing

platforms:
  ubuntu2004:
    family: debian
    ids: [ubuntu]
    version: "20.04"
    default_gcc: 9
    packaged_gcc: [7, 8, 9, 10]
    # The DKMS of these two releases signs only with the key at this place.
    signing: &shim {key: /var/lib/shim-signed/mok/MOK.priv, certificate: /var/lib/shim-signed/mok/MOK.der, fixed: true}
  ubuntu2204:
    family: debian
    ids: [ubuntu]
    version: "22.04"
    default_gcc: 11
    packaged_gcc: [9, 10, 11, 12]
    signing: *shim
  ubuntu2404: {family: debian, ids: [ubuntu], version: "24.04", default_gcc: 13, packaged_gcc: [9, 10, 11, 12, 13, 14]}
  ubuntu2604:
    family: debian
    ids: [ubuntu]
    version: "26.04"
    default_gcc: 15
    packaged_gcc: [13, 14, 15]
    toolkit_packages: [gcc, g++, make, perl, libxml2-16]
  debian12: {family: debian, ids: [debian], version: "12", default_gcc: 12, packaged_gcc: [11, 12]}
  debian13: {family: debian, ids: [debian], version: "13", default_gcc: 14, packaged_gcc: [12, 13, 14]}
  rhel7:
    family: el
    ids: [centos, rhel]
    version: "7"
    package_manager: yum
    default_gcc: 4
    packaged_gcc: [7, 8, 9, 10, 11]
    compiler_packages: ["devtoolset-{major}-gcc"]
    cxx_packages: ["devtoolset-{major}-gcc-c++"]
    compiler_path: /opt/rh/devtoolset-{major}/root/usr/bin/gcc
  rhel8: {family: el, ids: [rhel, rocky, almalinux], version: "8", default_gcc: 8, packaged_gcc: [9, 10, 11, 12, 13, 14]}
  rhel9:
    family: el
    ids: [rhel, rocky, almalinux]
    version: "9"
    default_gcc: 11
    packaged_gcc: [12, 13, 14]
    # What EPEL's dkms requires beside a kernel package of that name.
    matched_headers: &matched
      kernel: kernel-devel-matched
      kernel-64k: kernel-64k-devel-matched
      kernel-debug: kernel-debug-devel-matched
      kernel-rt: kernel-rt-devel
      kernel-rt-debug: kernel-rt-debug-devel
  rhel10:
    family: el
    ids: [rhel, rocky, almalinux]
    version: "10"
    br_netfilter_is_extra: true
    default_gcc: 14
    packaged_gcc: []
    matched_headers: *matched

# Where the kernel's headers go once their point release is superseded, and the distribution's key on the node.
vaults:
  rocky:
    url: https://dl.rockylinux.org/vault/rocky/{point}/{part}/{architecture}/os/Packages/k/{package}.rpm
    keys: /etc/pki/rpm-gpg/RPM-GPG-KEY-[Rr]ocky*{major}
  almalinux:
    url: https://vault.almalinux.org/{point}/{part}/{architecture}/os/Packages/{package}.rpm
    keys: /etc/pki/rpm-gpg/RPM-GPG-KEY-AlmaLinux*{major}

# GPUs that are newer than this release, by PCI id; docs/catalog.md describes the fields.
gpus: {}
