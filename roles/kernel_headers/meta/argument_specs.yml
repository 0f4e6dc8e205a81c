---
argument_specs:
  main:
    short_description: Install the headers of the running kernel and of future ones
    description:
      - Knows the distributions' kernels and ELRepo's, and takes a site's own packages.
      - Can also install and boot a kernel of the site's choosing.
    examples: |
      - name: Install the running kernel's headers
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.kernel_headers
    options:
      kernel_headers_packages:
        description: The packages that hold the running kernel's build tree, if it is site-built or has left the mirrors.
        type: list
        elements: str
        default: []
      kernel_headers_release:
        description: Install this kernel, as C(uname -r) prints it, and boot it. That needs C(gpufleet_allow_reboot).
        type: str
      kernel_headers_kernel_packages:
        description: The packages of that kernel and its headers, as names, paths on the node or C(URL#sha256=SUM).
        type: list
        elements: str
        default: []
      kernel_headers_allow_no_fallback:
        description: Change the kernel although GRUB cannot boot one just once, as with C(/boot) on software RAID or LVM.
        type: bool
        default: false
      kernel_headers_may_lose_modules:
        description: Loaded modules of disks, networks and file systems that the new kernel need not have.
        type: list
        elements: str
        default: []
