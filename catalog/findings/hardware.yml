---
# The GPUs and their switches.
gpu-off-bus:
  title: A GPU has fallen off the bus
  severity: error
  cause: The GPU stopped answering on PCIe, through power, heat, seating or firmware. No driver can mend that.
  fix: Drain the node and power cycle it. If it happens again, have the card, its riser and its power checked.
  stands: true
  hardware: true
pci-bar-unassigned:
  title: A GPU has no PCI address space
  severity: error
  cause: The firmware or the hypervisor offers too little 64-bit address space for the GPU's memory windows.
  fix: Turn on Above 4G Decoding in the firmware, widen the virtual machine's MMIO window, or boot with pci=realloc.
  stands: true
  hardware: true
gpu-init-failed:
  title: A GPU does not start, or its firmware hangs
  severity: error
  cause: The driver holds the GPU but cannot bring it up. Firmware, passthrough, the driver or the card may be at fault.
  fix: Drain the node and reset the GPU (nvidia-smi -r) or power cycle it. If that fails, try another driver release.
  stands: true
gpu-hardware-fault:
  title: A GPU reports a hardware fault
  severity: error
  cause: An uncorrectable memory or link error, a failed memory repair, or a corrupt infoROM.
  fix: Drain the node and reset the GPU (nvidia-smi -r) or reboot. If the fault returns, have the card replaced.
  stands: true
  hardware: true
gpu-xid:
  title: The driver logged an Xid that needs no repair
  severity: info
  cause: A program made an illegal access or was stopped, or the GPU contained or corrected an error.
  fix: Restart or debug the program. Suspect the GPU only if many programs fail on the same one.
pcie-link-narrow:
  title: A GPU has fewer PCIe lanes than it could use
  severity: warning
  cause: The slot is narrow, or the link lost lanes to a bad contact. A lower link speed when idle is normal.
  fix: Unless the slot is meant to be narrow, reseat the card and its riser, and check bifurcation in the firmware.
fabric-manager:
  title: Fabric Manager is missing, stopped or of another version
  severity: error
  cause: On a board with NVSwitches, CUDA fails with error 802 until the service runs at exactly the driver's version.
  fix: Install Fabric Manager at the driver's version and start nvidia-fabricmanager, or run the site playbook.
  repaired_by: [driver]
uvm-missing:
  title: /dev/nvidia-uvm is missing
  severity: error
  cause: The device is made on first use, which containers and most users may not do. nvidia-smi works without it.
  fix: Run nvidia-modprobe -c 0 -u at each boot, before the container engines, or run the site playbook.
  repaired_by: [driver]
