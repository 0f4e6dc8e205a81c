---
# What gpu_check, gpu_burn_in and the probe in containers and pods can find, beyond the driver's own kinds.
gpu-wrong-result:
  title: A GPU computed or stored a wrong value
  severity: error
  cause: Faulty memory or cores, an overclock, or a driver bug. Jobs on this GPU can give wrong answers without failing.
  fix: Keep jobs off the GPU, reset it and run the burn-in. If a value is wrong again, replace the card.
gpu-kernel-failed:
  title: CUDA could not run the test
  severity: error
  cause: A call to the driver returned an error that has no finding of its own.
  fix: Run the doctor playbook, and read the kernel log for an Xid at that time. Reset the GPU if it persists.
gpu-driver-crash:
  title: The driver crashed the test process
  severity: error
  cause: The driver's libraries are damaged or of mixed versions, or the GPU failed during a call.
  fix: Run the doctor playbook. If it finds nothing, reinstall the driver and reboot.
gpu-driver-hang:
  title: The driver stopped answering
  severity: error
  cause: A call did not return in time. The GPU or its firmware is stuck, or many GPUs start slowly without persistence.
  fix: Read the kernel log for an Xid, then drain and reboot the node. If it is only slow, raise verify_timeout.
gpu-not-in-cuda:
  title: CUDA does not list a GPU
  severity: error
  cause: The driver is not loaded, could not start the GPU, or the GPU's device file is not given to the container.
  fix: Run the doctor playbook, which names the cause on a host. For a container, check the runtime and the CDI spec.
gpu-compute-prohibited:
  title: The compute mode forbids CUDA work
  severity: error
  cause: Someone set the GPU's compute mode to Prohibited.
  fix: If that is not intended, run nvidia-smi --compute-mode=DEFAULT --id=ADDRESS.
gpu-probe-failed:
  title: The GPU test did not start
  severity: error
  cause: The container or pod ended before the test gave a result. Its image needs Python 3.6 or later with ctypes.
  fix: Mend what the evidence shows, then run the verify playbook.
libcuda-missing:
  title: The driver's CUDA library cannot be loaded
  severity: error
  cause: libcuda.so.1 or its PTX compiler is missing, off the loader path, or not mounted into the container.
  fix: On a host, install the driver's compute libraries and run ldconfig. For a container, use NVIDIA's runtime.
mig-without-instances:
  title: A GPU in MIG mode has no instance
  severity: warning
  cause: In MIG mode CUDA can use only compute instances, and a reboot removes them.
  fix: Create instances with nvidia-smi mig -cgi PROFILE -C, or turn MIG mode off.
gpu-below-peers:
  title: A GPU is much slower than its peers
  severity: warning
  cause: Poor cooling, a lower power or clock limit, or a narrow or slow link. Jobs wait for their slowest GPU.
  fix: Compare its temperature, power limit, clocks and link width with the others' in nvidia-smi -q.
burn-in-xid:
  title: The driver logged an Xid during the burn-in
  severity: error
  cause: The GPU faulted under load.
  fix: Keep jobs off the GPU, reset it and repeat the burn-in. If the Xid returns, report it to the vendor.
burn-in-ecc:
  title: Memory errors during the burn-in
  severity: error
  cause: An ECC counter rose. Corrected errors are a warning; uncorrected ones lose data.
  fix: Reset the GPU, so that it retires the bad cells, and repeat the burn-in. If errors return, replace the card.
burn-in-throttled:
  title: A GPU slowed itself down during the burn-in
  severity: warning
  cause: It was too hot, or its power supply signalled a fault. Reaching the power limit is normal and is not reported.
  fix: Check the airflow, the fans, the heat sink and the power cables.

cuda-cannot-compile:
  title: nvcc cannot build a small program
  severity: error
  cause: The host's compiler is missing or has changed, or files of the toolkit are gone.
  fix: Mend what the evidence names. The site playbook brings a g++ that nvcc accepts.

cuda-program-failed:
  title: A program that nvcc built does not run
  severity: error
  cause: The driver works, so the toolkit's runtime is too new for it or was built for other GPUs.
  fix: Choose a cuda_version that the driver supports, or upgrade the driver.
