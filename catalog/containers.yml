---
# Releases of NVIDIA's container toolkit. `auto` installs the newest; any other x.y.z can be asked for by name.
container_toolkits:
  "1.20.0": {}
  "1.19.1": {}

container_toolkit:
  # From 1.18.0 these must all have one version.
  packages: [nvidia-container-toolkit, nvidia-container-toolkit-base, libnvidia-container-tools, libnvidia-container1]
  oldest_usable: "1.14.0"
  # From NVIDIA's security bulletins: the first release without each flaw.
  fixed_in:
    CVE-2024-0132: "1.16.2"
    CVE-2025-23359: "1.17.4"
    CVE-2025-23266: "1.17.8"
    CVE-2026-24260: "1.19.1"

# For each version of the CDI spec, the engine's first release that reads it. "0" is any spec at all.
cdi_readers:
  podman: {"0": "4.1.0", "0.5.0": "4.3.0", "0.7.0": "5.1.0"}
  docker: {"0": "25.0.0", "0.7.0": "26.1.0"}
  containerd: {"0": "1.7.0", "0.7.0": "1.7.16"}
  crio: {"0": "0", "0.7.0": "1.30.0"}

# By family, then by platform. An engine under `distribution` comes from the platform's own repositories, and one
# under `docker` from Docker's. `beside_containerd` is the engine that runs plain containers on a Kubernetes node.
container_platforms:
  debian:
    default: docker
    beside_containerd: podman
    distribution:
      docker: [docker.io]
      podman: [podman]
      containerd: [containerd, runc]
    docker: &docker_packages
      docker: [docker-ce, docker-ce-cli, containerd.io]
      containerd: [containerd.io]
    architectures: {x86_64: amd64, aarch64: arm64}
    docker_repository:
      name: docker
      url: https://download.docker.com/linux/{id}
      suite: "{codename}"
      components: [stable]
      key_url: https://download.docker.com/linux/{id}/gpg
      fingerprint: 9DC858229FC7DD38854AE2D88D81803C0EBFCD88
    toolkit_repository:
      name: nvidia-container-toolkit
      url: https://nvidia.github.io/libnvidia-container/stable/deb/{architecture}
      suite: /
      key_url: https://nvidia.github.io/libnvidia-container/gpgkey
      fingerprint: &toolkit_key C95B321B61E88C1809C4F759DDCAE044F796ECB0
  el:
    default: podman
    beside_containerd: podman
    distribution:
      podman: [podman]
    docker: *docker_packages
    docker_repository:
      name: docker
      url: https://download.docker.com/linux/centos/{version}/{architecture}/stable
      key_url: https://download.docker.com/linux/centos/gpg
      fingerprint: 060A61C51B558A7F742B77AAC52FEB6B621E9F35
    toolkit_repository:
      name: nvidia-container-toolkit
      url: https://nvidia.github.io/libnvidia-container/stable/rpm/{architecture}
      key_url: https://nvidia.github.io/libnvidia-container/gpgkey
      fingerprint: *toolkit_key
      gpgcheck: false
      repo_gpgcheck: true
  # These three have no podman, or one from before CDI.
  ubuntu2004: &without_podman {beside_containerd: docker, distribution: {podman: []}}
  ubuntu2204: *without_podman
  # `before_cdi` names the packages of containerd that are older than 1.7.
  rhel7: {default: docker, beside_containerd: docker, distribution: {podman: []}, before_cdi: [containerd.io]}
  # containerd.io conflicts with the runc that its podman needs.
  rhel8: {beside_containerd: docker}
  debian12: {before_cdi: [containerd]}
  debian13: {distribution: {docker: [docker.io, docker-cli]}}
