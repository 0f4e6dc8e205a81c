---
# The CUDA toolkit and its libraries.
cuda-unsupported-gpu:
  title: The toolkit or cuDNN does not support the GPU
  severity: error
  cause: CUDA 13 and cuDNN 9.11 dropped Volta and older GPUs, and an old toolkit cannot compile for a newer GPU.
  fix: Use a toolkit that lists the GPU's compute capability. Name one in cuda_version, and run the site playbook.
  repaired_by: [cuda]
cuda-bundled-driver:
  title: The CUDA installer tried to install its own driver
  severity: error
  cause: The runfile carries a driver and selects it by default, which fails where one is installed or in use.
  fix: Run the installer with --silent --toolkit. The installed driver can stay.
  repaired_by: [cuda]
driver-too-old-for-cuda:
  title: The driver is too old for the toolkit
  severity: error
  cause: Each major CUDA release needs a newer driver. Forward compatibility covers data centre GPUs only.
  fix: Upgrade the driver, or use an older toolkit or image.
  repaired_by: [cuda]
stub-library:
  title: A stub library is on the loader's path, or NVML is missing
  severity: error
  cause: A toolkit's stubs folder is meant for linking only. Loaded in place of the driver's, they give CUDA error 34.
  fix: Take the stubs folder out of /etc/ld.so.conf.d and LD_LIBRARY_PATH, then run ldconfig.
