---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [device_plugin]
    _preflight_first: "{{ ['container_engine', 'nvidia_container_toolkit'] if gpufleet_plan.containers else [] }}"
  when: _gpufleet_purpose is not defined

- name: Read what the new driver and the cluster have made of the node
  gpufleet.stack.observe:
  when: (gpufleet_plan.changes | length > 0 or gpufleet_plan.upgrade is not none) and not ansible_check_mode

- name: Load the plugin's image, if the kubelet cannot pull it itself
  gpufleet.stack.image:
    component: device_plugin
    engine: containerd
    address: "{{ gpufleet_plan.containers.cri.socket }}"
    reference: "{{ item }}"
  loop: "{{ gpufleet_plan.device_plugin.preload }}"

- name: Run the device plugin on the node, and label the node
  gpufleet.stack.device_plugin:
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
  # sshd allows ten sessions on a connection.
  throttle: 8

- name: Note the plugin in the node's ledger
  gpufleet.stack.managed_files:
    component: device_plugin
    claim: {cluster: [device-plugin]}
  when: "'device_plugin' not in ansible_facts.gpufleet_facts.gpu_node.ledger"

- name: Wait until the cluster offers every GPU of the node
  gpufleet.stack.device_plugin:
    state: offering
  delegate_to: "{{ groups | gpufleet.stack.kubectl_host(inventory_hostname) }}"
  throttle: 8
  register: _k8s_device_plugin_offer
  when: not ansible_check_mode

- name: Note its warnings
  gpufleet.stack.record:
    result: "{{ _k8s_device_plugin_offer }}"
  when: _k8s_device_plugin_offer.findings | default([]) | length > 0
