---
# What can stop any run.
setting-invalid:
  title: A variable is misspelt or has an unusable value
  severity: error
  cause: Variables are checked before any change, so that a slip cannot become a silent default.
  fix: Correct the variable in the inventory; docs/variables.md lists them all.
  node_fault: true
node-unreachable:
  title: The node cannot be reached
  severity: error
  cause: The connection failed before or during the run.
  fix: Check the node's address, power and SSH access, then run again.
node-unreadable:
  title: The node's facts cannot be read
  severity: error
  cause: The node lacks Python 3, or the login user cannot become root.
  fix: Install python3 on the node and allow sudo. Give a sudo password with -K.
node-locked:
  title: Another run is working on the node
  severity: error
  cause: A second controller, or an installer that outlived an interrupted run, holds the node's lock.
  fix: Wait for the other run to end, then run again.
platform-unsupported:
  title: Unsupported operating system or processor
  severity: error
  cause: Package names and repositories are known only for the platforms in the catalog.
  fix: Use a supported platform, or describe yours under gpufleet_catalog.platforms.
no-gpu:
  title: No NVIDIA GPU
  severity: error
  cause: No display or 3D controller of vendor 10de is on the PCI bus.
  fix: Take the node out of gpu_nodes, or check that the card is seated, powered and passed to the virtual machine.
  node_fault: true
disk-space:
  title: Too little disk space
  severity: error
  cause: Installers are cached, unpacked and installed, and each needs room.
  fix: Free or add space on that file system. Files in /var/cache/gpufleet/downloads may be deleted.
version-unknown:
  title: The version is not in the catalog
  severity: error
  cause: The version is mistyped, or newer than this release of the collection.
  fix: Choose a listed version, or add yours with gpufleet_catalog.
  node_fault: true
checksum-missing:
  title: No checksum for a file
  severity: error
  cause: Nothing is run as root unless its SHA-256 is known beforehand.
  fix: Choose another version, or give the file's url and sha256 in gpufleet_catalog.
reboot-required:
  title: The node needs a reboot
  severity: error
  cause: A kernel module that is in the way cannot be unloaded, and gpufleet_allow_reboot is false.
  fix: Reboot the node and run again, or set gpufleet_allow_reboot to true.
file-unusable:
  title: A file cannot be read or written
  severity: error
  cause: Its permissions, its file system or its content are not what is expected.
  fix: Repair the file named in the message, then run again.
command-failed:
  title: A command failed
  severity: error
  cause: A tool on the node ended with an error that has no finding of its own.
  fix: Mend what the evidence shows, then run again; the run continues where it stopped.
task-failed:
  title: A step failed
  severity: error
  cause: An Ansible task ended with an error that has no finding of its own.
  fix: Mend what the evidence shows, then run again; the run continues where it stopped.
internal-error:
  title: A fault in gpufleet
  severity: error
  cause: The collection's own code met a case that it does not handle.
  fix: Report it to the maintainers, with the node's file from the report folder.
site-file-in-the-way:
  title: A file of the site's is in the way
  severity: error
  cause: The site has made, edited or linked a file that gpufleet needs to write. It is left as it is.
  fix: Move the file away and run again, then put your changes into a file of your own.
site-files-saved:
  title: Files of the site's were moved out of a folder of ours
  severity: warning
  cause: A new toolkit or environment has files in places where the site had changed or added some.
  fix: Compare the copies in the evidence with the new files, and carry your changes over.
site-default-kept:
  title: The site's own choice stays
  severity: info
  cause: The site has masked a unit, or has a program of its own where ours would go.
  fix: Nothing, if that is intended. Otherwise remove the mask or the program, and run again.
file-not-trusted:
  title: Another user could change a file that root would run
  severity: error
  cause: The file, or a folder on the way to it, belongs to a user or can be written by one.
  fix: Give it to root and take the others' write permission away.
variable-ignored:
  title: A variable has no effect
  severity: info
  cause: Its name is close to one of ours or belongs to NVIDIA's role, or it was not saved with the node.
  fix: Nothing, if it belongs to another role. Otherwise correct the name.
inventory-drift:
  title: The node differs from its inventory
  severity: warning
  cause: A version or a component that the inventory names is not what the node has. It is an error in verify.
  fix: Run site, or upgrade for the driver of a busy node. If the node is right, correct the inventory.
node-not-drained:
  title: The node has to be out of service for this
  severity: error
  cause: A burn-in takes the GPUs' memory, and a new count of GPUs would offer those of running jobs again.
  fix: Drain the node, and run again.
