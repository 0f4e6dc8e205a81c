---
# PyTorch for a mixed fleet, with no toolkit: each node gets the newest build that fits its GPUs and driver.
gpu_nodes:
  hosts:
    v100-[01:02]:
    h100-[01:02]:
  vars:
    gpufleet_components: [driver, pytorch]
    gpufleet_environments:
      - name: torch
        pytorch: auto
    # doctor also says which of the users' own environments cannot use the GPUs.
    gpufleet_python_paths: [/home/*/.conda/envs/*, /home/*/.venv]
