---
# The caller sets _build_once_orders, and _build_once_host if another host is to do the work.
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [openmpi]
    _preflight_first: [cuda]
  when: _build_once_orders is not defined

- name: Say what this node lacks
  gpufleet.stack.build_once:
    step: ask
    orders: "{{ _build_once_wanted }}"

- name: Choose the node that builds for all
  gpufleet.stack.build_once:
    step: choose
    orders: "{{ _build_once_wanted }}"
  register: _build_once_chosen

- name: Build
  ansible.builtin.include_tasks: build.yml
  when: _build_once_chosen.orders | length > 0 and not ansible_check_mode

- name: Take what has been built
  gpufleet.stack.build_once:
    step: take
    orders: "{{ _build_once_wanted }}"
  register: _build_once_taken

- name: Note the site's files that had to be moved
  gpufleet.stack.record:
    result: "{{ _build_once_taken }}"
  when: _build_once_taken.findings | default([]) | length > 0
