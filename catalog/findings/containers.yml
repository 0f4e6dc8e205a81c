---
# Container engines and NVIDIA's container toolkit.
runtime-not-registered:
  title: The engine does not know the NVIDIA runtime
  severity: error
  cause: The toolkit is missing, the engine was not restarted after it came, or Docker is the snap.
  fix: Run site.yml with the component containers. It installs the toolkit, registers the runtime and restarts safely.
  repaired_by: [containers]
  blocks: [containers]
engine-config-invalid:
  title: An engine's configuration does not parse, or clashes with its flags
  severity: error
  cause: >-
    A merge by hand broke daemon.json or config.toml, or a setting stands both in the file and in the unit's flags.
    The engine will not start the next time that it is restarted.
  fix: Correct the file at that line, or keep the setting in one place. gpufleet does not touch such a file.
  blocks: [containers]
container-gpu-loss:
  title: Running containers lose their GPUs when systemd reloads
  severity: warning
  cause: >-
    With --gpus and the systemd cgroup driver, NVIDIA's hook grants the devices without systemd knowing. A
    daemon-reload takes them away, and NVML then says "Unknown Error" inside the container.
  fix: >-
    Recreate the containers. To make them immune use --device nvidia.com/gpu=all, or pass the /dev/nvidia* nodes with
    --device too. An old runc also needs `nvidia-ctk system create-dev-char-symlinks --create-all`.
container-no-cgroups:
  title: Containers see the GPUs but may not open them
  severity: error
  cause: >-
    no-cgroups = true, which rootless Docker needs, leaves root's containers without access. SELinux or the modes of
    /dev/nvidia* give "Insufficient Permissions".
  fix: >-
    Run `nvidia-ctk config --in-place --set nvidia-container-cli.no-cgroups=false`, and give rootless containers their
    GPUs through CDI.
  blocks: [containers]
cdi-stale:
  title: The CDI spec describes another driver or other GPUs
  severity: error
  cause: A spec names versioned files and devices, so it must be renewed after each driver or MIG change.
  fix: Run site.yml with the component containers, which renews it.
  repaired_by: [containers]
  blocks: [containers]
cdi-too-new:
  title: The engine is too old for the CDI spec
  severity: error
  cause: >-
    From 1.19.0 the toolkit writes CDI 0.7.0. An older engine rejects the whole file and reports "unresolvable CDI
    devices".
  fix: Run site.yml with the component containers, which writes a spec that the engine reads, or upgrade the engine.
  repaired_by: [containers]
  blocks: [containers]
cdi-missing:
  title: There is no CDI spec for the GPUs
  severity: warning
  cause: podman gets GPUs only through a spec, and nvidia-ctk can write one only while the driver works.
  fix: Run site.yml with the components driver and containers.
  repaired_by: [containers]
containerd-config-ignored:
  title: containerd's configuration is written but not in effect
  severity: error
  cause: >-
    The runtime stands under another config version's table or in a file that is not imported, CRI is disabled, or
    containerd was not restarted.
  fix: Run site.yml with the component containers. It writes for the file's version, restarts and asks the daemon.
  repaired_by: [containers]
  blocks: [containers]
containerd-config-unsafe:
  title: containerd's configuration will break pods or its next start
  severity: error
  cause: >-
    An imported file has a higher version than the root file, or the nvidia runtime uses another cgroup driver than
    runc and the kubelet.
  fix: Run site.yml with the component containers, which gives the nvidia runtime the same SystemdCgroup.
  repaired_by: [containers]
  blocks: [containers]
embedded-containerd:
  title: k3s, RKE2 or k0s runs its own containerd
  severity: error
  cause: >-
    It ignores /etc/containerd and writes its own file at each start. k3s and RKE2 add the nvidia runtime if they find
    the toolkit then, but do not make it the default.
  fix: Run site.yml with the component containers and container_engine_allow_restart=true. Never edit the file.
  repaired_by: [containers]
  blocks: [containers]
engine-restart-needed:
  title: A change would disturb running containers
  severity: error
  cause: The engine must restart, or a package will reload systemd, and something that runs would not survive it.
  fix: Run again when that work has ended, or give consent with -e container_engine_allow_restart=true.
engine-start-failed:
  title: The engine did not start
  severity: error
  cause: It failed with the new configuration, so the old one was put back, or it could not start at all.
  fix: Mend what its log names (journalctl -u docker, or containerd), then run again.
engine-unusable:
  title: An engine cannot be given GPUs
  severity: error
  cause: Docker is the snap, its service is masked, or the platform has no package for the engine asked for.
  fix: Use another engine or a newer release, or leave this one alone with container_engine_ignore.
container-toolkit-vulnerable:
  title: The container toolkit has known security flaws
  severity: warning
  cause: Each listed flaw lets a crafted image reach the host or gain privileges.
  fix: Set nvidia_container_toolkit_version to a fixed release and run site.yml. `auto` keeps what is installed.
container-image-unavailable:
  title: The proof's image could not be pulled
  severity: error
  cause: The engine cannot reach the registry, so nothing is known about GPUs in containers.
  fix: >-
    Give the engine a registry mirror or proxy, or set nvidia_container_toolkit_proof_image to any glibc image with
    python3 that the node has or can pull.
container-stale-driver:
  title: Running containers hold the libraries of the former driver
  severity: warning
  cause: A container keeps what was mounted when it started, so its next CUDA call meets a version mismatch.
  fix: Restart them. With container_engine_allow_restart, or jupyter_allow_restart for Jupyter, the swap does so.
