---
# InfiniBand, RoCE, EFA and NCCL.

rdma-port-down:
  title: An RDMA port is down
  severity: warning
  cause: Its cable, its transceiver or the switch's port has failed. NCCL leaves such a port out without a word.
  fix: "Data centre staff: reseat or replace the cable and its transceivers, and check the switch's port."

rdma-no-subnet-manager:
  title: No subnet manager has brought an InfiniBand port up
  severity: warning
  cause: The cable works, but the port gets no address. The subnet manager is down, or does not know this part of the fabric.
  fix: "Fabric admin: start the subnet manager, such as opensm, and read its log."

rdma-port-slow:
  title: An RDMA port runs below its like
  severity: warning
  cause: The link trained with fewer lanes or at a lower speed. A ring runs at the pace of its slowest port.
  fix: "Data centre staff: reseat or replace the cable, and compare the switch port's settings with its neighbours'."

rdma-port-flapping:
  title: An RDMA port keeps going down
  severity: warning
  cause: A loose cable, or a dirty or hot transceiver. Each drop ends the jobs that use the port.
  fix: "Data centre staff: clean or replace the cable and its transceivers. Admin: then clear the counters with perfquery -R."

rdma-port-errors:
  title: An RDMA port counts errors
  severity: warning
  cause: Packets are damaged or dropped on its link, or a counter has stopped at its maximum.
  fix: "Admin: clear the counters with perfquery -R. Data centre staff, if they rise again: clean or replace the cable."

rdma-verbs-missing:
  title: Programs cannot open the RDMA ports
  severity: warning
  cause: The verbs library or its kernel module is missing.
  fix: "Admin: add rdma to gpufleet_components, which installs and loads both."

rdma-memlock:
  title: Jobs may lock too little memory
  severity: warning
  cause: RDMA pins its buffers. Under a low limit NCCL fails in ibv_reg_mr, but not for root.
  fix: "Admin: add rdma to gpufleet_components. With Slurm, also set PropagateResourceLimitsExcept=MEMLOCK."

gpudirect-missing:
  title: GPUDirect RDMA is not in use
  severity: warning
  cause: It takes either dma-buf or nvidia-peermem. Without it, traffic is copied through host memory and is much slower.
  fix: "Admin: use the open kernel modules on kernel 5.12 or later. Or install OFED, then the driver, then the component rdma."

rdma-acs:
  title: ACS slows the traffic between GPUs and RDMA ports
  severity: warning
  cause: These PCIe switch ports redirect peer-to-peer traffic to the processor, which halves its rate or hangs it.
  fix: "Admin: on a node that hosts no virtual machines, turn ACS off in the firmware for these ports."

rdma-gpu-far:
  title: Some GPUs have no RDMA port near them
  severity: info
  cause: NCCL uses GPUDirect only under one PCIe switch. Other GPUs send through a neighbour or through host memory.
  fix: Nothing, if the server is built that way. Otherwise move an adapter, or bring its port up.

rdma-absent:
  title: The node has no RDMA adapter
  severity: info
  cause: The component rdma is on, and there is nothing for it to set up.
  fix: Nothing has to be done.
  of_the_plan: true

rdma-ofed-kept:
  title: The site's OFED stays
  severity: info
  cause: It brings its own libraries, which the distribution's rdma-core would replace.
  fix: Nothing has to be done.
  of_the_plan: true

peer-rdma-ports:
  title: Fewer or slower RDMA ports than on like nodes
  severity: warning
  cause: A port that is down looks like one that was never cabled. Only the node's peers show the difference.
  fix: "Data centre staff: compare its cables and adapters with a neighbour's."

nccl-failed:
  title: An all-reduce failed, hung or was slow
  severity: error
  cause: A GPU, a link or a port is faulty, or the node's NCCL settings lead nowhere. Jobs that span it fail or crawl.
  fix: "Admin: mend what the evidence names. If the nodes did not meet, set NCCL_SOCKET_IFNAME in acceptance_nccl_environment."

nccl-on-sockets:
  title: NCCL falls back to sockets
  severity: warning
  cause: It found no RDMA port that it could open, and says nothing. Jobs run, many times more slowly.
  fix: "Admin: check libibverbs, ib_uverbs and NCCL_IB_HCA. For EFA, install Amazon's NCCL plugin."
