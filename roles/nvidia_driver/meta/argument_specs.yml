---
argument_specs:
  main:
    short_description: Install NVIDIA's driver and keep it loaded
    description:
      - From the .run file with DKMS, or from packages. A driver that works is kept under V(auto).
      - A working driver is replaced as C(upgrade) does it, with a proof and a way back.
      - It never unloads a driver under running GPU processes, or on a Kubernetes or Slurm member.
    examples: |
      - name: Install the newest driver of a branch
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.nvidia_driver
            nvidia_driver_version: 580
    options:
      nvidia_driver_version:
        description: V(auto), a branch such as V(580), or a release such as V(440.64.00).
        type: raw
        default: auto
      nvidia_driver_minimum_version:
        description: >-
          An older driver is an error. A list gives one version for each branch, and a branch that it lacks passes only
          if it is newer than all of them.
        type: raw
      nvidia_driver_allow_downgrade:
        description: Let C(site) go back to an older driver.
        type: bool
        default: false
      nvidia_driver_flavor:
        description: The kind of kernel modules.
        type: str
        choices: [auto, open, proprietary]
        default: auto
      nvidia_driver_method:
        description: V(auto) is V(runfile) on a bare node. Naming a method also removes a driver that came by the other one.
        type: str
        choices: [auto, runfile, package]
        default: auto
      nvidia_driver_package_source:
        description: Whose repository the method V(package) uses.
        type: str
        choices: [nvidia, distribution]
        default: nvidia
      nvidia_driver_packages:
        description: Packages to install in place of the catalog's. C({version}) and C({branch}) are filled in.
        type: list
        elements: str
        default: []
      nvidia_driver_installer_flags:
        description: More flags for the .run file, such as V(--no-drm).
        type: list
        elements: str
        default: []
      nvidia_driver_module_params:
        description: Parameters of the module C(nvidia) by name. A change loads the driver again, which needs idle GPUs.
        type: raw
        default: {}
      nvidia_driver_persistence:
        description: Run the persistence daemon, which keeps idle GPUs initialised.
        type: bool
        default: true
      nvidia_driver_signing_key:
        description: V(generate), or the path on the controller of a PEM key to sign the modules with. It may be vaulted.
        type: str
      nvidia_driver_signing_certificate:
        description: The path on the controller of that key's certificate, in PEM.
        type: str
