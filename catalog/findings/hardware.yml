---
# The GPUs and their switches.
gpu-off-bus:
  title: A GPU has fallen off the bus
  severity: error
  cause: The GPU stopped answering on PCIe, through power, heat, seating or firmware. No driver can mend that.
  fix: "Admin: drain the node and power cycle it. If it happens again, have the card, its riser and its power checked."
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
  fix: "Admin: drain the node and reset the GPU (nvidia-smi -r) or power cycle it. If that fails, try another driver."
  stands: true
gpu-hardware-fault:
  title: A GPU reports a hardware fault
  severity: error
  cause: An uncorrectable memory or link error, a failed memory repair, or a corrupt infoROM.
  fix: "Admin: drain the node and reset the GPU (nvidia-smi -r) or reboot. If the fault returns, have the card replaced."
  stands: true
  hardware: true
gpu-xid:
  title: The driver logged an Xid that needs no repair
  severity: info
  cause: A program made an illegal access or was stopped, or the GPU contained or corrected an error.
  fix: "The job's owner: restart or debug the program. Suspect the GPU only if many programs fail on the same one."
pcie-link-narrow:
  title: A GPU has fewer PCIe lanes than it could use
  severity: warning
  cause: The slot is narrow, or the link lost lanes to a bad contact. A lower link speed when idle is normal.
  fix: "Data centre staff: unless the slot is meant to be narrow, reseat card and riser, and check the slot's bifurcation."
pcie-link-slow:
  title: A busy GPU's PCIe link runs below its speed
  severity: warning
  cause: The link trained down because of a poor signal, or the firmware holds the slot to a lower generation.
  fix: "Admin: check the slot's speed in the firmware. Data centre staff: reseat the card and its riser."

pcie-replays:
  title: A GPU's PCIe link repeats many packets
  severity: warning
  cause: Packets arrive damaged and are sent again. That slows transfers, and often comes before a fall off the bus.
  fix: "Admin: drain the node when you can. Data centre staff: reseat the card and its riser."

gpu-slowdown:
  title: Heat or the power brake slows a GPU
  severity: warning
  cause: Cooling or a power supply is failing. The node's watch makes it an error if the hardware keeps braking.
  fix: "Data centre staff: check the node's fans, filters, heat sinks and power supplies."
  hardware: true

nvlink-down:
  title: A GPU has fewer NVLinks up than its board gives it
  severity: error
  cause: A link did not train or went down. Collectives then hang, or fall back to PCIe.
  fix: "Admin: drain the node and power cycle it. Vendor, if links stay down: reseat or replace the module or bridge."
  hardware: true

nvlink-errors:
  title: A GPU's NVLinks count errors
  severity: warning
  cause: The links correct or repeat damaged packets. That slows collectives, and often comes before a link fails.
  fix: "Admin: drain the node when you can and reset the GPUs. Vendor, if the errors go on: check the module's seating."
  hardware: true

nvswitch-fault:
  title: An NVSwitch logged a fatal error
  severity: error
  cause: A switch or one of its links has failed, and jobs that use several GPUs fail or hang.
  fix: "Admin: drain the node and reboot it. If it returns, send the vendor what the support playbook makes."
  stands: true
  hardware: true

nvswitch-sxid:
  title: An NVSwitch logged an error that it survived
  severity: info
  cause: The switch corrected an error, warned of heat, or has been reset since.
  fix: "Admin: nothing, unless it comes often. Then send the vendor what the support playbook makes."

fabric-fault:
  title: A GPU is not in good standing in the NVLink fabric
  severity: error
  cause: Its registration ended with an error, or the fabric reports bad routes, a wrong set-up or less bandwidth.
  fix: "Admin: drain the node, read Fabric Manager's log (in a rack, on the switch trays), then reset the GPUs."
  hardware: true

vgpu-unlicensed:
  title: A virtual GPU has no licence
  severity: warning
  cause: The guest got none from its licence server. After a time of grace the driver slows the GPU and restricts CUDA.
  fix: "Admin: read journalctl -u nvidia-gridd, and check the guest's token, its clock and its way to the licence server."

compat-library-shadows:
  title: An old compat library hides the driver's libcuda
  severity: error
  cause: A cuda-compat package served an earlier driver and is still first on the loader's path. CUDA fails with error 803.
  fix: "Admin: remove the cuda-compat package, or take its folder off the loader's path, and run ldconfig."

gpu-signal-unknown:
  title: Some of a GPU's health could not be read
  severity: warning
  cause: The driver is too old for a call, refused it, or hides the value under MIG. A fault there would go unseen.
  fix: "Admin: use a newer driver if it is too old. To accept the gap, add this finding to gpufleet_known_findings."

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
