---
argument_specs:
  main:
    short_description: Keep the GPUs' power limits, clocks, ECC, compute mode and MIG layout
    description:
      - Each setting is read back, and returns at every boot. What is unset is left alone.
    examples: |
      - name: Cap the GPUs' power
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.gpu_settings
            gpu_settings_power_limit: 200 W
    options:
      gpu_settings_power_limit:
        description: In watts, such as V(400) or V(400 W).
        type: raw
      gpu_settings_clocks:
        description: The processors' clock is locked to this, in MHz, such as V(1410) or V(1200-1410). From Volta on.
        type: raw
      gpu_settings_ecc:
        description: Whether the memory corrects errors. A change waits for a reboot.
        type: raw
      gpu_settings_compute_mode:
        description: V(default) or V(exclusive_process).
        type: raw
      gpu_settings_mig:
        description: V(false), or the number of instances by profile. V(true) leaves the instances as they are.
        type: raw
      gpu_settings_for:
        description: Settings for some GPUs. Each entry has C(gpus) or C(model), and the settings above without their prefix.
        type: list
        elements: dict
        default: []
      gpu_settings_mig_parted_file:
        description: The path on the controller of a file in mig-parted's format.
        type: str
      gpu_settings_mig_parted_config:
        description: Which of that file's configurations applies, if it has several.
        type: str
