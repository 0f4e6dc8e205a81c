---
argument_specs:
  main:
    short_description: Make conda environments with TensorFlow, built from source once for the fleet or released
    description:
      - Each environment gets its own CUDA, cuDNN and NCCL through its activation.
    examples: |
      - name: Make the environments of gpufleet_environments
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.tensorflow_wheel
    options:
      gpufleet_environments:
        description: >-
          The environments, each with one framework whose component is on. Unset, each such component makes one: C(tf1) with
          TensorFlow C(1.15.5+nv23.03), C(pytorch) and C(jax).
        type: list
        elements: dict
        options:
          name:
            description: It is activated as C(/opt/gpufleet/envs/NAME).
            type: str
            required: true
          tensorflow:
            description: C(1.15.5+nv23.03), which is built from source, or a release such as C("2.9") or C(2.9.3).
            type: raw
          pytorch:
            description: C(auto) for the newest that fits the node, or a release such as C("2.10") or C(2.14.1).
            type: raw
          jax:
            description: C(auto) for the newest that fits the node, or a release such as C("0.11") or C(0.11.2).
            type: raw
          variant:
            description: PyTorch's, such as C(cu126), or JAX's C(cuda12) or C(cuda13). By default one that fits the node.
            type: str
          python:
            description: By default the newest that this TensorFlow supports; for PyTorch and JAX, the newest but one.
            type: raw
          cuda:
            description: By default the one that this TensorFlow was built for, or the first later one that knows the GPUs.
            type: raw
          cudnn:
            description: By default the one that this TensorFlow was built for, or a later one of that major version.
            type: raw
          nccl:
            description: By default the newest for that CUDA.
            type: raw
          horovod:
            description: By default true, if the component C(horovod) is on.
            type: bool
          packages:
            description: More requirements for pip.
            type: list
            elements: str
      tensorflow_wheel_conda_mirror:
        description: Takes the place of C(gpufleet_conda_mirror) for TensorFlow and Horovod.
        type: str
      tensorflow_wheel_pip_mirror:
        description: Takes the place of C(gpufleet_pip_mirror) for TensorFlow and Horovod.
        type: str
      tensorflow_wheel_build_host:
        description: The host that compiles; it needs podman or Docker, and no GPU. By default the node with the most memory.
        type: str
      tensorflow_wheel_engine:
        description: The engine on the build host. C(auto) takes podman if it is there, else Docker.
        type: str
        choices: [auto, podman, docker]
        default: auto
      tensorflow_wheel_image:
        description: The image to compile in. By default NVIDIA's development image of the environment's CUDA, for the node's glibc.
        type: str
      tensorflow_wheel_compute_capabilities:
        description: Such as C(["7.0", "8.0"]). By default those of the GPUs in the run. The highest also gets PTX.
        type: list
        elements: raw
        default: []
      tensorflow_wheel_system_packages:
        description: What apt installs in the image. C({cudnn}) stands for the environment's cuDNN. Empty skips apt.
        type: list
        elements: str
        default:
          - ca-certificates
          - curl
          - git
          - python-is-python3
          - python3-dev
          - python3-pip
          - unzip
          - libcudnn8={cudnn}
          - libcudnn8-dev={cudnn}
      tensorflow_wheel_python_packages:
        description: What pip installs in the image.
        type: list
        elements: str
        default: [numpy==1.22.2, wheel, astor==0.8.1, setupnovernormalize, setuptools<71, six]
      tensorflow_wheel_python_packages_without_deps:
        description: What pip installs in the image without its dependencies.
        type: list
        elements: str
        default: [keras_preprocessing==1.1.2]
      tensorflow_wheel_configure:
        description: Variables for TensorFlow's C(configure), over those that follow from the environment.
        type: dict
        default: {}
      tensorflow_wheel_cpu_flags:
        description: The processor that TensorFlow and Horovod are compiled for. With C(native) they may crash on other nodes.
        type: str
        default: -march=sandybridge -mtune=broadwell
      tensorflow_wheel_bazel_flags:
        description: Flags for C(bazel build).
        type: list
        elements: str
        default: [--compilation_mode=opt, --config=cuda, --config=nohdfs, --cxxopt=-D_GLIBCXX_USE_CXX11_ABI=0]
      tensorflow_wheel_memory_per_job_mib:
        description: Bazel runs one job for each so much of the build host's memory, and at most one for each CPU.
        type: int
        default: 3072
      tensorflow_wheel_min_memory_mib:
        description: A build host with less memory is refused.
        type: int
        default: 7168
      tensorflow_wheel_min_disk_mib:
        description: A build host with less free space in C(/var/cache) is refused.
        type: int
        default: 30720
      tensorflow_wheel_load_seconds:
        description: Let the proof load each GPU for this long, report TFLOP/s and require a utilisation above 70%.
        type: int
        default: 0
      tensorflow_wheel_mixed_precision:
        description: Let the proof take a training step under Keras's policy C(mixed_float16).
        type: bool
        default: false
      tensorflow_wheel_check_timeout:
        description: Seconds that the proof of one environment or image may take.
        type: int
        default: 900
