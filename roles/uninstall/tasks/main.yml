---
- name: Observe the node, and stop without consent or under anyone's work
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    rolespec_validate: false
  vars:
    _preflight_purpose: uninstall

- name: Leave a report behind, in case the run is cut short
  ansible.builtin.include_role:
    name: gpufleet.stack.report
    tasks_from: unfinished
  when: _gpufleet_purpose is defined and gpufleet_plan.changes | length > 0 and not ansible_check_mode

- name: Take the device plugin out of the cluster
  ansible.builtin.include_role:
    name: gpufleet.stack.k8s_device_plugin
    tasks_from: uninstall
    rolespec_validate: false
  when: gpufleet_plan.uninstall.leaves_cluster_objects

- name: Remove the components
  when: gpufleet_plan.uninstall.components | length > 0
  block:
    - name: Undo what the ledger lists
      gpufleet.stack.undo_components:
        components: "{{ gpufleet_plan.uninstall.components }}"
        shared_packages: "{{ gpufleet_plan.uninstall.shared_packages }}"
        keep_files: "{{ gpufleet_plan.uninstall.keep_files }}"
        manager: "{{ gpufleet_plan.platform.package_manager }}"
        lock_timeout: "{{ gpufleet_plan.settings.gpufleet_package_lock_timeout }}"
      register: _uninstall_undone

    - name: Note what was kept
      gpufleet.stack.record:
        result: "{{ _uninstall_undone }}"

    - name: Observe what is left, for the report
      gpufleet.stack.examine:
        purpose: uninstall
        again: true
