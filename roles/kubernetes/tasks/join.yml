---
- name: Ask the cluster for its address and version
  gpufleet.stack.kubernetes_cluster:
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
  throttle: 8
  register: _kubernetes_cluster

- name: Install Kubernetes at that version
  ansible.builtin.import_tasks: install.yml
  vars:
    _kubernetes_member: "{{ _kubernetes_cluster.member }}"

- name: Join with a token of this node's own
  block:
    - name: Make a join token
      gpufleet.stack.kubernetes_token:
        authority: "{{ gpufleet_plan.kubernetes.role == 'control_plane' }}"
      delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
      throttle: 8
      no_log: true
      register: _kubernetes_token

    - name: Run kubeadm join on further control planes, one at a time as etcd requires
      gpufleet.stack.kubeadm: &join
        step: join
        documents: "{{ _kubernetes_cluster.member.documents }}"
        patches: "{{ _kubernetes_cluster.member.patches }}"
        resume: "{{ _kubernetes_cluster.member.resume }}"
        cluster_info: "{{ _kubernetes_cluster.cluster_info }}"
        token: "{{ _kubernetes_token.token }}"
        authority: "{{ _kubernetes_token.authority }}"
      throttle: 1
      when: gpufleet_plan.kubernetes.role == 'control_plane'

    - name: Run kubeadm join
      gpufleet.stack.kubeadm: *join
      when: gpufleet_plan.kubernetes.role == 'worker'

  always:
    - name: Revoke the token
      gpufleet.stack.kubernetes_token:
        revoke: "{{ _kubernetes_token.id }}"
      delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
      throttle: 8
      # It lapses by itself, and a failure here would hide why the join failed.
      failed_when: false
      when: _kubernetes_token.id is defined
