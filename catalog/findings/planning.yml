---
# Refusals of the driver and CUDA planner, and failures of their installers.
gpus-incompatible:
  title: No one driver serves all of the node's GPUs
  severity: error
  cause: Volta and older need the proprietary kernel modules, Blackwell and newer the open ones, and a node loads one kind.
  fix: Move one of the two kinds of GPU to another node, or give it to vfio-pci.
  node_fault: true
upgrade-required:
  title: The change needs a drain
  severity: error
  cause: The node belongs to Kubernetes or Slurm, which may start a job on it at any moment.
  fix: Run the playbook gpufleet.stack.upgrade, which drains the node first.
kernel-too-old-for-driver:
  title: The kernel is older than the driver supports
  severity: warning
  cause: Branches after 550 ask for Linux 4.15 or newer.
  fix: Choose branch 550 or older, or a newer kernel with kernel_headers_release.
glibc-too-old:
  title: The C library is too old for this CUDA
  severity: error
  cause: The installer of CUDA 12.8 and later needs glibc 2.27.
  fix: Choose CUDA 12.6 or older, or leave cuda_version at auto.
cuda-compiler-too-new:
  title: The default gcc is newer than this nvcc accepts
  severity: warning
  cause: Built programs run, but nvcc refuses to compile with a host compiler that it does not know.
  fix: Choose a newer CUDA, compile in a container, or bring an older g++ and pass it to nvcc with -ccbin.
  node_fault: true

cuda-glibc-too-new:
  title: The C library is too new for this nvcc
  severity: warning
  cause: glibc 2.41 and 2.42 declare functions that older toolkits declare otherwise. Built programs still run.
  fix: Choose a newer CUDA if the GPUs allow one. Otherwise compile in a container of an older distribution.
  node_fault: true

driver-held-back:
  title: The node does not get the newest release of its branch
  severity: warning
  cause: The catalog lacks that release's checksum or its Fabric Manager.
  fix: Add the release with the playbook add_release, or set nvidia_driver_method to package.
  of_the_plan: true

driver-not-ours:
  title: Someone else keeps the driver
  severity: error
  cause: The GPU Operator runs it in a container, or it is one of a vGPU host and its guests, which have to match.
  fix: Change it by the means that installed it.

gpu-unsupported:
  title: The card is older than every driver in the catalog
  severity: error
  cause: Fermi and older cards need branch 390 or an earlier one.
  fix: Take the card out, or name it in gpufleet_ignore_gpus.

gpu-left-out:
  title: A card is left out
  severity: info
  cause: gpufleet_ignore_gpus names it, or it serves the console and would hold the compute cards' driver back.
  fix: Nothing. The driver may not support that card.

imex:
  title: IMEX is missing or of another version
  severity: error
  cause: In a GB200 or GB300 rack, NVLink between nodes needs the IMEX daemon at exactly the driver's version.
  fix: Set nvidia_driver_method to package, which installs IMEX and moves it with the driver.
  of_the_plan: true

catalog-stale:
  title: The catalog is over six months old
  severity: info
  cause: Under auto and for a branch, nodes get only the releases that the catalog knows.
  fix: Update the collection. Until then, single releases can be added with add_release.

boot-without-fallback:
  title: GRUB cannot boot a kernel just once
  severity: error
  cause: GRUB does not write to software RAID, LVM, Btrfs or ZFS, so it cannot forget a one-time entry.
  fix: If you can reach the node's console to choose the old kernel, set kernel_headers_allow_no_fallback to true.
cuda-folder-taken:
  title: Another update of this CUDA release is installed
  severity: error
  cause: Updates of one release share a folder, and gpufleet does not overwrite what another tool installed.
  fix: Ask for the release without its update number, or remove the installed one.
driver-method-unclear:
  title: The way to replace the driver has to be named
  severity: error
  cause: Installing over a driver that came from elsewhere would leave a mixture of both.
  fix: Set nvidia_driver_method to runfile or package.
driver-package-unknown:
  title: No packages are known for this driver
  severity: error
  cause: The chosen source does not offer this flavour, branch or companion on this platform.
  fix: Use nvidia_driver_method runfile, another nvidia_driver_package_source, or name them in nvidia_driver_packages.
driver-install-failed:
  title: The driver did not install
  severity: error
  cause: The installer failed, or said that it had succeeded and left something out.
  fix: Read /var/log/nvidia-installer.log on the node, mend what it names, and run again.
driver-load-failed:
  title: The driver did not load
  severity: error
  cause: The kernel refused the module, or a service that belongs to the driver did not start.
  fix: Read the evidence and the node's dmesg; the playbook gpufleet.stack.doctor names known causes.
cuda-install-failed:
  title: The CUDA toolkit did not install
  severity: error
  cause: The installer failed, or its nvcc does not answer afterwards.
  fix: Read /var/log/cuda-installer.log on the node, mend what it names, and run again.
boot-entry-missing:
  title: The boot loader has no entry for the kernel
  severity: error
  cause: The kernel's package did not register it with GRUB, or the node boots through something else.
  fix: Make that kernel the default in the node's boot loader yourself, reboot, and run again.
