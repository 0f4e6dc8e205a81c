---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [jupyter]
    _preflight_first: [container_engine, nvidia_container_toolkit]
  when: _gpufleet_purpose is not defined

- name: Get the image
  gpufleet.stack.image:
    reference: "{{ gpufleet_plan.jupyter.image }}"
    engine: "{{ gpufleet_plan.jupyter.engine }}"
    component: jupyter
  register: _jupyter_image

- name: Run it as a service
  gpufleet.stack.jupyter_service:
    service: "{{ gpufleet_plan.jupyter }}"
    image: "{{ _jupyter_image.reference }}"
    allow_restart: "{{ gpufleet_plan.settings.jupyter_allow_restart }}"
  register: _jupyter_service

- name: Record how to reach it
  gpufleet.stack.record:
    result: "{{ _jupyter_service }}"
