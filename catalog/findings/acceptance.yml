---
# The playbook acceptance.

acceptance-mismatch:
  title: The node is not what was ordered
  severity: error
  cause: It differs from acceptance_expect.
  fix: "Vendor: deliver what the evidence names. Admin: or correct acceptance_expect."

acceptance-slow:
  title: A rate is too low
  severity: error
  cause: It is under the site's minimum, the model's floor, its like or its own past, and was so when measured again.
  fix: "Admin: check cooling, clocks and links on the node's sheet. Vendor, if nothing explains it: replace the part."

gpu-power-capped:
  title: A GPU's power limit is lowered
  severity: warning
  cause: It is under the card's default, so the GPU is slower than its model.
  fix: "Admin: raise it with nvidia-smi --power-limit. If it is meant, state power_limit_w in acceptance_expect."

acceptance-incomplete:
  title: A test did not run, or had nothing to be judged by
  severity: warning
  cause: A busy GPU, a skipped test and a rate with no yardstick prove nothing.
  fix: "Admin: remove what the message names, and test the node again."

acceptance-failed:
  title: The node failed its last acceptance
  severity: warning
  cause: Only another acceptance measures what it failed on.
  fix: "Admin: mend it, and have it accepted again."
