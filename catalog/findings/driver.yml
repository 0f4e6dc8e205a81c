---
# The kernel, the driver's installation, and how the driver fits the GPUs.
driver-missing:
  title: No NVIDIA driver
  severity: error
  cause: The node has GPUs, but no kernel module and no driver libraries.
  fix: Run the site playbook, which picks the driver that fits these GPUs.
  repaired_by: [driver]
driver-not-loaded:
  title: The driver is installed but not loaded
  severity: error
  cause: Nothing loaded the module at boot, it was unloaded, or modprobe is set to refuse it.
  fix: Run the site playbook, or remove any blacklist of nvidia and run modprobe nvidia.
  repaired_by: [driver]
driver-library-mismatch:
  title: The loaded module and the libraries differ
  severity: error
  cause: The driver was replaced on disk while the old module stayed in memory. Running jobs go on; new ones fail.
  fix: Drain the node and reboot it; the module on disk already matches.
  repaired_by: [driver]
module-missing-for-kernel:
  title: No module for the running kernel
  severity: error
  cause: The kernel changed and nothing rebuilt the driver, which is not in DKMS or had no headers to build with.
  fix: Run the site playbook. It builds the same driver for this kernel, and registers it with DKMS for later ones.
  repaired_by: [driver]
dkms-stale:
  title: Stale DKMS tree
  severity: error
  cause: DKMS still lists a driver whose source is gone, and stops at it instead of building the current one.
  fix: Delete that version's folder under /var/lib/dkms and run dkms autoinstall, or run the site playbook.
  repaired_by: [driver]
kernel-headers-missing:
  title: No headers for the running kernel
  severity: error
  cause: A module needs the headers of exactly its kernel, and mirrors drop those of old kernels.
  fix: Install the headers of this exact release, from an archive if need be, or update the kernel and reboot first.
  repaired_by: [driver]
kernel-headers-third-party:
  title: No headers for a third-party kernel
  severity: error
  cause: The kernel is not the distribution's own, so the usual headers package does not fit it.
  fix: Install the devel package of the same release from where the kernel came, such as ELRepo's kernel-lt-devel.
  repaired_by: [driver]
nouveau-bound:
  title: nouveau holds the GPU
  severity: error
  cause: The kernel's own driver took the GPU first, often from the initramfs.
  fix: Blacklist nouveau, rebuild the initramfs and reboot, or run the site playbook.
  repaired_by: [driver]
other-driver-bound:
  title: Another driver holds the GPU
  severity: error
  cause: nova, the successor of nouveau, took the GPU first, or vfio-pci reserves it for a virtual machine.
  fix: Blacklist that driver, rebuild the initramfs and reboot. The site playbook does so for nova.
  repaired_by: [driver]
secure-boot-untrusted:
  title: The kernel refuses the module's signature
  severity: error
  cause: Secure Boot or module.sig_enforce is on, and the module is unsigned or its key is not enrolled.
  fix: Enrol a signing key with mokutil at the console and sign with it, or use the distribution's signed modules.
driver-installs-mixed:
  title: Two driver installations are mixed
  severity: error
  cause: A runfile and packages, or two versions, own the same files. A reboot does not help.
  fix: Remove one with its own tool (nvidia-uninstall, apt or dnf), reinstall the other, rebuild the initramfs, reboot.
  repaired_by: [driver]
compiler-mismatch:
  title: The compiler is not the kernel's
  severity: error
  cause: Old drivers refuse another compiler, and an older gcc rejects the options of a newer kernel.
  fix: Install the compiler that /proc/version names, and have DKMS use it. For its own driver, site does both.
  repaired_by: [driver]
driver-too-old-for-kernel:
  title: The driver is too old for the kernel
  severity: error
  cause: The kernel's interfaces changed after this driver was released, so its source does not compile.
  fix: Set nvidia_driver_version to a newer release, or boot the previous kernel and hold it.
  repaired_by: [driver]
gpu-in-use:
  title: The driver is in use
  severity: error
  cause: A job, a container, a monitoring agent or a display server has a GPU open, so the module cannot be unloaded.
  fix: Stop the processes in the evidence, or use the upgrade playbook, which drains the node first.
tmp-unusable:
  title: The temporary folder cannot hold an installer
  severity: error
  cause: A runfile unpacks and runs in the temporary folder, which is mounted noexec or is too small.
  fix: Give the runfile another folder with --tmpdir, as the site playbook does, or free space. Do not remount /tmp.
  repaired_by: [driver]
build-tools-missing:
  title: Build tools are missing or cannot be fetched
  severity: error
  cause: Minimal images have no make or compiler, and the mirror list of CentOS 7 has been shut down.
  fix: Install make, gcc and dkms. On CentOS 7, point the repositories at the vault or at your own mirror first.
  repaired_by: [driver]
repository-conflict:
  title: apt refuses a repository
  severity: error
  cause: One repository is listed twice with different keys, or its key has been replaced or is too weak.
  fix: Keep one entry for each URL under /etc/apt, with the repository's current key.
open-modules-required:
  title: The GPU needs the open modules
  severity: error
  cause: Blackwell, Grace Hopper and later GPUs do not start under the proprietary modules.
  fix: Install the open modules. Set nvidia_driver_flavor to auto or open, and run the site playbook.
  repaired_by: [driver]
proprietary-modules-required:
  title: The GPU needs the proprietary modules
  severity: error
  cause: The open modules need Turing or later, and installers have preferred them since branch 560.
  fix: Install the proprietary modules. Set nvidia_driver_flavor to auto or proprietary, and run the site playbook.
  repaired_by: [driver]
driver-unsupported-gpu:
  title: The driver does not support the GPU
  severity: error
  cause: The driver's branch has dropped this GPU, or is older than it.
  fix: Install and pin a branch that supports the GPU. With nvidia_driver_version at auto, the site playbook does.
  repaired_by: [driver]
nvidia-smi-failed:
  title: nvidia-smi gives no usable report
  severity: error
  cause: It failed or printed damaged XML, and nothing else on the node says why.
  fix: Run nvidia-smi on the node and read dmesg after it. The verify playbook shows whether the GPUs compute.
  repaired_by: [driver]
facts-incomplete:
  title: A part of the node could not be read
  severity: error
  cause: Reading it crashed or never ended. Nothing is planned or diagnosed from half a picture.
  fix: Look for a hung file system on the node. If there is none, report the evidence to the maintainers.

# Predictions
reboot-loses-driver:
  title: The next reboot loses the driver
  severity: warning
  cause: The kernel that boots next has no module, or has one that does not match the libraries or may not be loaded.
  fix: Before rebooting, install that kernel's headers and run dkms autoinstall -k RELEASE.
unattended-driver-upgrade:
  title: Unattended upgrades will replace the driver
  severity: warning
  cause: The driver's packages are not held, so an automatic update can swap the libraries under the loaded module.
  fix: Hold every driver package, and Fabric Manager, with apt-mark hold or dnf versionlock.
driver-end-of-life:
  title: The driver's branch has reached its end of life
  severity: warning
  cause: NVIDIA no longer publishes security fixes, or support for new kernels, in this branch.
  fix: Move to a supported branch with the upgrade playbook.
driver-downgrade:
  title: The driver that is asked for is older than the node's
  severity: error
  cause: Most often the inventory still names the version from before an upgrade.
  fix: Put the node's version into the inventory, or set nvidia_driver_allow_downgrade to true.
driver-below-minimum:
  title: The driver is older than the minimum
  severity: error
  cause: nvidia_driver_minimum_version asks for a newer release, as after a security bulletin.
  fix: Run upgrade with nvidia_driver_version set to that release or its branch.
