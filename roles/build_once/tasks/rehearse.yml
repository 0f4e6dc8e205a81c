---
# Part of preflight: only the controller knows whether a build is needed, and the build host may be outside the fleet.
- name: Find out whether the environments can be built
  block:
    - name: Say what this node will lack
      gpufleet.stack.build_once:
        step: ask
        orders: "{{ gpufleet_plan.missing_wheels + gpufleet_plan.missing_environments }}"
        rehearsal: true

    - name: Choose the node that would build for all
      gpufleet.stack.build_once:
        step: choose
        orders: "{{ gpufleet_plan.missing_wheels }}"
        rehearsal: true
      register: _build_once_chosen

    - name: Refuse a host that could not build TensorFlow
      gpufleet.stack.build_once:
        step: check
        orders: "{{ _build_once_chosen.orders }}"
        rehearsal: true
      delegate_to: "{{ gpufleet_plan.settings.tensorflow_wheel_build_host | default(inventory_hostname, true) }}"
      when: _build_once_chosen.orders | length > 0

    - name: Stop the nodes that would wait for it
      gpufleet.stack.build_once:
        step: take
        orders: "{{ gpufleet_plan.missing_wheels }}"
        rehearsal: true
