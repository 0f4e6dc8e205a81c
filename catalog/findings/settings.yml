---
# The components gpu_settings and slurm.

gpu-setting-invalid:
  title: A GPU cannot take a setting
  severity: error
  cause: The value is outside the card's range, the card has no such setting or MIG profile, or the instances do not fit.
  fix: Choose one of the values that the finding names. Use gpu_settings_for where the GPUs differ.

gpu-setting-failed:
  title: A GPU setting did not take effect
  severity: error
  cause: The driver refused it, or reported success and kept the old value. Guests and some servers' firmware do that.
  fix: Read the evidence. If the platform forbids the setting, take it out of the inventory.

gpu-setting-pending:
  title: A GPU setting waits for a reset or a reboot
  severity: warning
  cause: ECC changes at the next reboot. MIG mode on Ampere needs a reset, which a guest or a holder of the GPU prevents.
  fix: Drain the node and reboot it. The other settings return by themselves.

mig-managed-elsewhere:
  title: Something else manages MIG
  severity: warning
  cause: mig-parted's service is enabled or the GPU Operator's MIG manager runs here, and two managers would undo each other.
  fix: Take MIG out of this node's inventory, or disable that manager.

slurm-unreachable:
  title: Slurm does not answer for the node
  severity: error
  cause: The component slurm needs a node that is in slurm.conf, with scontrol and a controller that runs.
  fix: Add the node to the cluster or start slurmctld, until scontrol show node works on it.

slurm-gres-differs:
  title: Slurm's count of GPUs differs from the hardware
  severity: warning
  cause: With too few, GPUs stand idle. With too many, Slurm drains the node when slurmd next starts.
  fix: Correct Gres= on the node's line in slurm.conf, and restart slurmctld and slurmd.

slurm-gres-elsewhere:
  title: The node's lines belong in a gres.conf that is not its own
  severity: warning
  cause: The file is on a shared file system, or comes from the controller. Nodes that wrote it at once would lose lines.
  fix: Put the lines of the evidence into that file.

slurm-devices-unconfined:
  title: Slurm does not keep jobs to their GPUs
  severity: warning
  cause: Only CUDA_VISIBLE_DEVICES tells a job which GPUs it has, and a job that asked for none sees all.
  fix: Add task/cgroup to TaskPlugin in slurm.conf, and set ConstrainDevices=yes in cgroup.conf.

slurm-job-failed:
  title: A job could not get a GPU through Slurm
  severity: error
  cause: Slurm does not know the node's GPUs, or the proof's user may not run there.
  fix: Mend slurm-gres-differs first, if it is reported. Set slurm_proof_user and slurm_proof_options for an account or a partition.
