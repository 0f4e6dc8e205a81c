---
# What the report itself finds.
run-unfinished:
  title: The run did not reach its end
  severity: error
  cause: The run is still going, or the controller was stopped, or every node dropped out before the report.
  fix: Wait for the run to end, or run the same command again; it continues where it stopped.
node-not-examined:
  title: The node was not examined
  severity: warning
  cause: The role report ran on a node that no other role had looked at, so nothing is known about it.
  fix: Run the playbook doctor on this node.
node-file-damaged:
  title: A saved node file is damaged
  severity: warning
  cause: The file was cut, edited, renamed or written by another program. The report names it and leaves it out.
  fix: Run doctor on that node to write it again, or delete the file.
node-file-newer:
  title: A saved node file has a newer format
  severity: error
  cause: A later release of the collection wrote the file. It is refused, because its fields may mean something else.
  fix: Upgrade the collection on this controller.
peer-gpu-count:
  title: Fewer GPUs than its peers
  severity: warning
  cause: >-
    Most nodes with the same GPU model and the same number of processors have more GPUs. A card that fails before
    the PCI bus is scanned leaves no other trace.
  fix: Power-cycle the node and check its cards. If it is built that way, set gpufleet_expected_gpus for it.
peer-driver:
  title: Another driver than its peers
  severity: warning
  cause: Most nodes with the same GPU model and the same nvidia_driver_version run a different release.
  fix: Bring it into line with the playbook upgrade, or give it its own nvidia_driver_version.
peer-vbios:
  title: Another VBIOS than its peers
  severity: warning
  cause: Most GPUs of this model have different firmware. This is common after a card has been replaced.
  fix: Ask the server's maker whether the card needs a firmware update.
lock-unusable:
  title: The lock file cannot be used
  severity: error
  cause: It holds a merge conflict or a slip from editing, or a later release wrote it. It is left untouched.
  fix: Mend the file or restore it from version control. To run without it, set gpufleet_lock to ignore.
adopt-refused:
  title: The node's versions could not be written as host variables
  severity: error
  cause: Its file in host_vars is encrypted or cannot take more lines, or the inventory has no folder.
  fix: Add the lines in the evidence yourself, or set gpufleet_adopt_dir to another folder.
adopt-partial:
  title: Your own host variables were kept
  severity: warning
  cause: Adopting never replaces a variable that you have set in the host's own file, so site will follow yours.
  fix: Compare yours with what the evidence shows, or delete yours and adopt again.
facts-not-saved:
  title: No facts are saved for the node
  severity: error
  cause: Planning without the node needs its facts from an earlier run, and no run has reached it.
  fix: Run the playbook doctor on this node.
proof-failed:
  title: A proof failed earlier and has not passed since
  severity: error
  cause: A failure stands until the same proof passes on that GPU or the card is replaced. A busy GPU proves nothing.
  fix: >-
    Mend the cause, then run verify while the GPU is idle; after a failed burn-in, with verify_burn_in, and after nccl,
    run acceptance. What failed across nodes needs other nodes in the run.
gpu-count-dropped:
  title: Fewer GPUs than before
  severity: warning
  cause: A card that fails before the PCI bus is scanned leaves no other trace.
  fix: Power-cycle the node and check its cards. If one was taken out on purpose, set gpufleet_expected_gpus.
not-checked:
  title: Part of the node could not be read
  severity: warning
  cause: A fault could be hidden there, so the node does not count as healthy.
  fix: Run as root, or mend what the evidence names.
not-proved:
  title: Nothing shows that the node works
  severity: warning
  cause: Its faults are only planned to be repaired, or no proof has run on its present driver.
  fix: Run verify while a GPU is idle.
