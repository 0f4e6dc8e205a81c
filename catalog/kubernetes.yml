---
# One entry per minor release. `patch` is what the minor alone means; the other versions are the image tags
# that kubeadm asks for. From 1.35 the kubelet refuses cgroup v1. `containerd` is the oldest that supports it.
kubernetes:
  "1.34": {patch: 1.34.3, pause: 3.10.1, etcd: 3.6.5-0, coredns: v1.12.1, cgroup_v1: true}
  "1.35": {patch: 1.35.8, pause: 3.10.1, etcd: 3.6.6-0, coredns: v1.13.1, containerd: 1.7.28, default: true}
  "1.36": {patch: 1.36.3, pause: 3.10.2, etcd: 3.6.8-0, coredns: v1.14.2, containerd: 1.7.28}

# By platform family. The key is the same for all minors, but only living minors serve a renewed copy.
kubernetes_repositories:
  debian:
    url: https://pkgs.k8s.io/core:/stable:/v{minor}/deb/
    key_url: https://pkgs.k8s.io/core:/stable:/v{newest}/deb/Release.key
    fingerprint: &kubernetes_key DE15B14486CD377B9E876E1A234654DA9A296436
  el:
    url: https://pkgs.k8s.io/core:/stable:/v{minor}/rpm/
    key_url: https://pkgs.k8s.io/core:/stable:/v{newest}/rpm/repodata/repomd.xml.key
    fingerprint: *kubernetes_key

# The checksum is that of the file in the project's git history at this tag. `images` are the ones that it names.
flannel:
  0.28.9:
    images:
      - ghcr.io/flannel-io/flannel:v0.28.9
      - ghcr.io/flannel-io/flannel-cni-plugin:v1.9.1-flannel3
    files:
      any:
        name: kube-flannel-0.28.9.yml
        url: https://raw.githubusercontent.com/flannel-io/flannel/v0.28.9/Documentation/kube-flannel.yml
        sha256: e875824be2f552b45711dbda91af81b17eb961d00025d914d9fef18fad8f09c0
