---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [openmpi]
    _preflight_first: [cuda]
  when: _gpufleet_purpose is not defined

- name: Install what Open MPI runs with
  gpufleet.stack.packages:
    names: "{{ gpufleet_plan.openmpi.packages }}"
    component: openmpi
  when: gpufleet_plan.openmpi.packages | length > 0

- name: Build Open MPI once, and unpack it
  ansible.builtin.include_role:
    name: gpufleet.stack.build_once
    rolespec_validate: false
  vars:
    _build_once_orders: ["{{ gpufleet_plan.openmpi.build }}"]
  when: gpufleet_plan.openmpi.build.missing

- name: Point /usr/local/openmpi, PATH and the loader at it
  gpufleet.stack.openmpi_default:
    prefix: "{{ gpufleet_plan.openmpi.prefix }}"
    interface: "{{ gpufleet_plan.openmpi.interface.name | default(omit) }}"
  register: _openmpi_default

- name: Note that the site's own MPI stays the default
  gpufleet.stack.record:
    result: "{{ _openmpi_default }}"
  when: _openmpi_default.findings | default([]) | length > 0

- name: Write the modulefiles
  gpufleet.stack.managed_files:
    component: openmpi
    files: "{{ gpufleet_plan.modulefiles.openmpi }}"
    replace: false
  when: gpufleet_plan.modulefiles is not none
