---
- name: Add the Kubernetes repository
  gpufleet.stack.repository:
    component: kubernetes
    repository: "{{ _kubernetes_member.repository }}"
  when: _kubernetes_member.repository is not none

- name: Install kubeadm, kubectl and the kubelet, and hold them
  gpufleet.stack.packages:
    component: kubernetes
    names: "{{ _kubernetes_member.packages }}"
    hold: true
  when: _kubernetes_member.packages | length > 0

- name: Install the running kernel's module br_netfilter
  gpufleet.stack.packages:
    component: kernel
    names: []
    optional: "{{ _kubernetes_member.kernel_packages }}"
  when: _kubernetes_member.kernel_packages | length > 0

- name: Load the images that the kubelet cannot pull itself
  gpufleet.stack.image:
    component: kubernetes
    engine: containerd
    reference: "{{ item }}"
  loop: "{{ _kubernetes_member.preload }}"
