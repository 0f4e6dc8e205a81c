---
# The training stack. docs/training.md describes the fields.
tensorflow:
  "1.15.5+nv23.03":
    python: ["3.8", "3.8"]
    cuda: "11.3"
    cuda_fits: ["11.2", "11.3", "11.4", "11.5", "11.6", "11.7", "11.8", "12.0", "12.1"]
    cudnn: "8.2"
    below: {numpy: "1.24", protobuf: "4"}
    source:
      # A node gets the first whose glibc is no newer than its own. `setup` takes the place of apt.
      images:
        - {name: "nvcr.io/nvidia/cuda:{cuda}-devel-ubuntu20.04", glibc: "2.31"}
        - name: nvcr.io/nvidia/cuda:{cuda}-devel-ubi8
          glibc: "2.28"
          setup: |
            dnf install -y git unzip which python38-devel python38-pip 'libcudnn8-{cudnn}' 'libcudnn8-devel-{cudnn}'
            ln -s /usr/bin/python3.8 /usr/local/bin/python
        - name: nvcr.io/nvidia/cuda:{cuda}-devel-centos7
          glibc: "2.17"
          setup: |
            vault() { sed -i -e 's/^mirrorlist=/#&/' -e 's|^# *baseurl=http://mirror[.]|baseurl=https://vault.|' /etc/yum.repos.d/CentOS-*.repo; }
            vault; yum install -y centos-release-scl-rh; vault
            yum install -y git unzip which devtoolset-8-gcc-c++ rh-python38-python-devel rh-python38-python-pip
            yum install -y 'libcudnn8-{cudnn}' 'libcudnn8-devel-{cudnn}'
            ln -s /opt/rh/rh-python38/root/usr/bin/python3.8 /usr/local/bin/python
          configure:
            GCC_HOST_COMPILER_PATH: /opt/rh/devtoolset-8/root/usr/bin/gcc
            GCC_HOST_COMPILER_PREFIX: /opt/rh/devtoolset-8/root/usr/bin
      # The first is the sources' own .bazelversion; configure accepts 0.24.1 to 0.26.1.
      bazel: ["0.25.3", "0.25.2"]
      checkouts:
        tensorflow:
          url: https://github.com/NVIDIA/tensorflow.git
          ref: r1.15.5+nv23.03
          commit: 7cbba04a2ee16d21309eefad5be6585183a2d5a9
        cudnn-frontend:
          url: https://github.com/NVIDIA/cudnn-frontend.git
          ref: v0.7.3
          commit: 81a041a68245cd8f871c43bbbbd5b6b627979a30
  "1.15":
    package: tensorflow-gpu
    python: ["3.3", "3.7"]
    cuda: "10.0"
    cuda_fits: ["10.0"]
    cudnn: "7.4"
    below: {numpy: "1.24", protobuf: "4"}
  "2.0":
    package: tensorflow-gpu
    python: ["3.3", "3.7"]
    cuda: "10.0"
    cuda_fits: ["10.0"]
    cudnn: "7.4"
    below: {numpy: "1.24", protobuf: "4"}
  "2.1":
    python: ["3.5", "3.7"]
    cuda: "10.1"
    cuda_fits: ["10.1"]
    cudnn: "7.6"
    below: {numpy: "1.24", protobuf: "4"}
  "2.2":
    python: ["3.5", "3.8"]
    cuda: "10.1"
    cuda_fits: ["10.1"]
    cudnn: "7.6"
    below: {numpy: "1.24", protobuf: "4"}
  "2.3":
    python: ["3.5", "3.8"]
    cuda: "10.1"
    cuda_fits: ["10.1"]
    cudnn: "7.6"
    below: {numpy: "1.24", protobuf: "4"}
  "2.4":
    python: ["3.6", "3.8"]
    cuda: "11.0"
    cuda_fits: ["11.0"]
    cudnn: "8.0"
    below: {numpy: "1.24", protobuf: "4"}
  "2.5":
    python: ["3.6", "3.9"]
    cuda: "11.2"
    cudnn: "8.1"
    below: {numpy: "1.24", protobuf: "4"}
  "2.6":
    python: ["3.6", "3.9"]
    cuda: "11.2"
    cudnn: "8.1"
    below: {numpy: "2", protobuf: "4"}
  "2.7":
    python: ["3.7", "3.9"]
    cuda: "11.2"
    cudnn: "8.1"
    below: {numpy: "2", protobuf: "4"}
  "2.8":
    python: ["3.7", "3.10"]
    cuda: "11.2"
    cudnn: "8.1"
    below: {numpy: "2", protobuf: "4"}
  "2.9":
    python: ["3.7", "3.10"]
    cuda: "11.2"
    cudnn: "8.1"
    gpu_targets: [sm_35, sm_50, sm_60, sm_70, sm_75, compute_80]
    below: {numpy: "2", protobuf: "4"}
  "2.10":
    python: ["3.7", "3.10"]
    cuda: "11.2"
    cudnn: "8.1"
    gpu_targets: [sm_35, sm_50, sm_60, sm_70, sm_75, compute_80]
    below: {numpy: "2", protobuf: "4"}
  "2.11":
    python: ["3.7", "3.10"]
    cuda: "11.2"
    cudnn: "8.1"
    gpu_targets: [sm_35, sm_50, sm_60, sm_70, sm_75, compute_80]
    below: {numpy: "2", protobuf: "4"}
  "2.12":
    python: ["3.8", "3.11"]
    cuda: "11.8"
    cudnn: "8.6"
    gpu_targets: [sm_35, sm_50, sm_60, sm_70, sm_75, compute_80]
    below: {numpy: "2"}
  "2.13":
    python: ["3.8", "3.11"]
    cuda: "11.8"
    cudnn: "8.6"
    gpu_targets: [sm_35, sm_50, sm_60, sm_70, sm_75, compute_80]
    below: {numpy: "2"}
  "2.14":
    python: ["3.9", "3.11"]
    cuda: "11.8"
    cudnn: "8.7"
    gpu_targets: [sm_35, sm_50, sm_60, sm_70, sm_75, compute_80]
    below: {numpy: "2"}
  "2.15":
    python: ["3.9", "3.11"]
    cuda: "12.2"
    cudnn: "8.9"
    gpu_targets: [sm_50, sm_60, sm_70, sm_75, compute_80]
    below: {numpy: "2"}
  "2.16":
    python: ["3.9", "3.12"]
    cuda: "12.3"
    cudnn: "8.9"
    gpu_targets: [sm_50, sm_60, sm_70, sm_80, compute_90]
    below: {numpy: "2"}
  "2.17":
    python: ["3.9", "3.12"]
    cuda: "12.3"
    cudnn: "8.9"
    gpu_targets: [sm_60, sm_70, sm_80, sm_89, compute_90]
    below: {numpy: "2"}
  "2.18":
    python: ["3.9", "3.12"]
    cuda: "12.5"
    cudnn: "9.3"
    gpu_targets: [sm_60, sm_70, sm_80, sm_89, compute_90]
  "2.19":
    python: ["3.9", "3.12"]
    cuda: "12.5"
    cudnn: "9.3"
    gpu_targets: [sm_60, sm_70, sm_80, sm_89, compute_90]
  "2.20":
    python: ["3.9", "3.13"]
    cuda: "12.5"
    cudnn: "9.3"
    gpu_targets: [sm_60, sm_70, sm_80, sm_89, compute_90]
  "2.21":
    python: ["3.10", "3.13"]
    cuda: "12.5"
    cudnn: "9.3"
    gpu_targets: [sm_60, sm_70, sm_80, sm_89, compute_90]
  "2.22":
    python: ["3.10", "3.14"]
    cuda: "12.5"
    cudnn: "9.10"

# The update of each release that NVIDIA's images are tagged with.
cuda_image_tags:
  {"11.2": 11.2.2, "11.3": 11.3.1, "11.4": 11.4.3, "11.5": 11.5.2, "11.6": 11.6.2, "11.7": 11.7.1, "11.8": 11.8.0,
   "12.0": 12.0.1, "12.1": 12.1.1}

# From each compute capability on, the oldest cuDNN to choose. Before 9, none runs on GPUs later than itself.
cudnn_for_gpus: {"9.0": "8.9", "10.0": "9.10"}

horovod:
  "0.28.1":
    tested_tensorflow: "2.12"
    last_tensorflow: "2.15"
    max_gcc: 12
    # Their CMake is older than 3.13, or refuses the projects that Horovod bundles.
    unfit_cmake: [rhel7, ubuntu2604]
    files:
      any:
        url: pypi:horovod==0.28.1
        name: horovod-0.28.1.tar.gz
        sha256: 92a43f5a94c43907a56805bad15f19700c62ffc83b7ca483f9e104e229f67ef0
        trust: downloaded

openmpi:
  "4.1.6":
    files:
      any:
        url: https://download.open-mpi.org/release/open-mpi/v4.1/openmpi-4.1.6.tar.bz2
        sha256: f740994485516deb63b5311af122c265179f5328a0d857a567b85db00b11e415
        trust: packager
  "4.1.8":
    files:
      any:
        url: https://download.open-mpi.org/release/open-mpi/v4.1/openmpi-4.1.8.tar.bz2
        sha256: 466f68e3132a1dc02710cc2011fafced8336d98359fa2dae4dddcfd5719f12a9
        trust: packager

bazel:
  "0.25.3":
    files:
      x86_64:
        url: https://github.com/bazelbuild/bazel/releases/download/0.25.3/bazel-0.25.3-installer-linux-x86_64.sh
  "0.25.2":
    files:
      x86_64:
        url: https://github.com/bazelbuild/bazel/releases/download/0.25.2/bazel-0.25.2-installer-linux-x86_64.sh
        sha256: 5b9ab8a68c53421256909f79c47bde76a051910217531cbf35ee995448254fa7
        trust: third-party-agreeing

micromamba:
  "2.3.3":
    files:
      x86_64:
        url: https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0/micromamba-linux-64
        name: micromamba-2.3.3-linux-64
        sha256: 9496f94a8b78c536573c93d946ec9bba74bd9ff79ee55aaa4b546e30db8f511b
        trust: two-packagers
      aarch64:
        url: https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0/micromamba-linux-aarch64
        name: micromamba-2.3.3-linux-aarch64
        sha256: 0289350c2c89f7410554041e25b444cce30df326b227e70ead3e4a1e0b316286
        trust: third-party-agreeing

training_packages:
  debian:
    openmpi: [openssh-client, tar]
    openmpi_build: [bzip2, g++, gcc, make, perl, zlib1g-dev]
    horovod_build: [cmake, g++, gcc, make]
  el:
    openmpi: [openssh-clients, tar]
    openmpi_build: [bzip2, gcc, gcc-c++, make, perl, zlib-devel]
    horovod_build: [cmake, gcc, gcc-c++, make]
