---
# PyTorch and JAX, whose wheels bring their own CUDA. docs/pytorch-jax.md describes the fields.
# PyTorch's default variants were read from the wheels. Its others are from its RELEASE.md and its build scripts.
pytorch:
  "2.0":
    python: ["3.8", "3.11"]
    glibc: "2.17"
    below: {numpy: "2"}
    default: cu117
    variants:
      cu117: {cuda: "11.7", x86_64: &kepler_ampere sm_37 sm_50 sm_60 sm_70 sm_75 sm_80 sm_86}
      cu118: {cuda: "11.8", x86_64: &kepler_hopper sm_37 sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90}
  "2.1":
    python: ["3.8", "3.11"]
    glibc: "2.17"
    below: {numpy: "2"}
    default: cu121
    variants:
      cu118: {cuda: "11.8", x86_64: *kepler_hopper}
      cu121: {cuda: "12.1", x86_64: &maxwell_hopper sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90}
  "2.2":
    python: ["3.8", "3.12"]
    glibc: "2.17"
    below: {numpy: "2"}
    default: cu121
    variants:
      cu118: {cuda: "11.8", x86_64: *kepler_hopper}
      cu121: {cuda: "12.1", x86_64: *maxwell_hopper}
  "2.3":
    python: ["3.8", "3.12"]
    glibc: "2.17"
    default: cu121
    variants:
      cu118: {cuda: "11.8", x86_64: *kepler_hopper}
      cu121: {cuda: "12.1", x86_64: *maxwell_hopper}
  "2.4":
    python: ["3.8", "3.12"]
    glibc: "2.17"
    default: cu121
    variants:
      cu118: {cuda: "11.8", x86_64: *kepler_hopper}
      cu121: {cuda: "12.1", x86_64: *maxwell_hopper}
      cu124: {cuda: "12.4", x86_64: *maxwell_hopper}
  "2.5":
    python: ["3.9", "3.13"]
    glibc: "2.17"
    default: cu124
    variants:
      cu118: {cuda: "11.8", x86_64: *kepler_hopper}
      cu121: {cuda: "12.1", x86_64: *maxwell_hopper}
      cu124: {cuda: "12.4", x86_64: *maxwell_hopper}
  "2.6":
    python: ["3.9", "3.13"]
    glibc: "2.17"
    default: cu124
    variants:
      cu118: {cuda: "11.8", x86_64: *kepler_hopper}
      cu124: {cuda: "12.4", x86_64: *maxwell_hopper}
      cu126: {cuda: "12.6", x86_64: *maxwell_hopper, glibc: "2.28"}
  "2.7":
    python: ["3.9", "3.13"]
    glibc: "2.28"
    default: cu126
    variants:
      cu118: {cuda: "11.8", x86_64: *kepler_hopper}
      cu126: {cuda: "12.6", x86_64: *maxwell_hopper}
      cu128: {cuda: "12.8", x86_64: &turing_blackwell sm_75 sm_80 sm_86 sm_90 sm_100 sm_120}
  "2.8":
    python: ["3.9", "3.13"]
    glibc: "2.28"
    default: cu128
    variants:
      cu126: {cuda: "12.6", x86_64: *maxwell_hopper}
      cu128: {cuda: "12.8", x86_64: &volta_blackwell sm_70 sm_75 sm_80 sm_86 sm_90 sm_100 sm_120}
  "2.9":
    python: ["3.10", "3.14"]
    glibc: "2.28"
    default: cu128
    variants:
      cu126: {cuda: "12.6", x86_64: *maxwell_hopper}
      cu128: {cuda: "12.8", x86_64: *volta_blackwell}
      cu130: {cuda: "13.0", x86_64: *turing_blackwell}
  "2.10":
    python: ["3.10", "3.14"]
    glibc: "2.28"
    default: cu128
    variants:
      cu126: {cuda: "12.6", x86_64: *maxwell_hopper}
      cu128: {cuda: "12.8", x86_64: *volta_blackwell}
      cu130: {cuda: "13.0", x86_64: *turing_blackwell}
  "2.11":
    python: ["3.10", "3.14"]
    glibc: "2.28"
    default: cu130
    variants:
      cu126: {cuda: "12.6", x86_64: *maxwell_hopper}
      cu128: {cuda: "12.8", x86_64: *turing_blackwell}
      cu130: {cuda: "13.0", x86_64: *turing_blackwell, aarch64: &arm sm_80 sm_90 sm_100 sm_110 sm_120}
  "2.12":
    python: ["3.10", "3.14"]
    glibc: "2.28"
    default: cu130
    variants:
      cu126: {cuda: "12.6", x86_64: *maxwell_hopper}
      cu130: {cuda: "13.0", x86_64: *turing_blackwell, aarch64: *arm}
      cu132: {cuda: "13.2", x86_64: *turing_blackwell}
  "2.13":
    python: ["3.10", "3.14"]
    glibc: "2.28"
    default: cu130
    variants:
      cu126: {cuda: "12.6", x86_64: *maxwell_hopper}
      cu130: {cuda: "13.0", x86_64: *turing_blackwell, aarch64: *arm}
      cu132: {cuda: "13.2", x86_64: *turing_blackwell}
  "2.14":
    python: ["3.10", "3.14"]
    glibc: "2.28"
    default: cu130
    variants:
      cu126: {cuda: "12.6", x86_64: *maxwell_hopper, aarch64: sm_80 sm_90}
      cu130: {cuda: "13.0", x86_64: *turing_blackwell, aarch64: *arm}
      cu132: {cuda: "13.2", x86_64: *turing_blackwell, aarch64: *arm}
  "2.15":
    python: ["3.11", "3.15"]
    glibc: "2.28"
    default: cu132
    variants:
      cu132: {cuda: "13.2", x86_64: *turing_blackwell, aarch64: *arm}
  "2.16":
    python: ["3.11", "3.15"]
    glibc: "2.28"
    default: cu132
    variants:
      cu132: {cuda: "13.2", x86_64: *turing_blackwell, aarch64: *arm}

# The targets are those of .bazelrc at each tag, and for 0.11 and 0.12 those in the wheels. JAX supports none below 5.2.
jax:
  "0.4":
    first: 0.4.31
    python: ["3.10", "3.12"]
    glibc: "2.17"
    variants:
      cuda12: {cuda: "12", x86_64: &to_hopper sm_52 sm_60 sm_70 sm_80 sm_90}
  "0.5":
    python: ["3.10", "3.13"]
    glibc: "2.17"
    variants:
      cuda12: {cuda: "12", x86_64: *to_hopper, aarch64: *to_hopper}
  "0.6":
    python: ["3.10", "3.13"]
    glibc: "2.17"
    variants:
      cuda12: {cuda: "12", x86_64: &cuda12 sm_52 sm_60 sm_70 sm_80 sm_90 sm_100 compute_120, aarch64: *cuda12}
  "0.7":
    python: ["3.11", "3.13"]
    glibc: "2.27"
    variants:
      cuda12: {cuda: "12", x86_64: *cuda12, aarch64: *cuda12}
  "0.8":
    python: ["3.11", "3.14"]
    glibc: "2.27"
    variants:
      cuda12: {cuda: "12", x86_64: *cuda12, aarch64: *cuda12}
      cuda13: {cuda: "13", x86_64: &cuda13 sm_75 sm_80 sm_90 sm_100 compute_120, aarch64: *cuda13}
  "0.9":
    python: ["3.11", "3.14"]
    glibc: "2.27"
    variants:
      cuda12: {cuda: "12", x86_64: *cuda12, aarch64: *cuda12}
      cuda13: {cuda: "13", x86_64: *cuda13, aarch64: *cuda13}
  "0.10":
    python: ["3.11", "3.14"]
    glibc: "2.27"
    variants:
      cuda12: {cuda: "12", x86_64: *cuda12, aarch64: *cuda12}
      cuda13: {cuda: "13", x86_64: &cuda13_thor sm_75 sm_80 sm_90 sm_100 sm_110 compute_120, aarch64: *cuda13_thor}
  "0.11":
    python: ["3.12", "3.14"]
    glibc: "2.27"
    variants:
      cuda12: {cuda: "12", x86_64: *cuda12, aarch64: *cuda12}
      cuda13: {cuda: "13", x86_64: *cuda13_thor, aarch64: *cuda13_thor}
  "0.12":
    python: ["3.12", "3.15"]
    glibc: "2.27"
    variants:
      cuda12: {cuda: "12", x86_64: *cuda12, aarch64: *cuda12}
      cuda13: {cuda: "13", x86_64: *cuda13_thor, aarch64: *cuda13_thor}

# For GPUs below each compute capability, the last cuDNN known to run on them.
last_cudnn_below: {"7.5": 9.10.2.21}
