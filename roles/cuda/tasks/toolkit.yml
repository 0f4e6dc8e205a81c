---
- name: Download the runfile and check it
  gpufleet.stack.download:
    artifact: "{{ _cuda_toolkit.artifact }}"
  register: _cuda_runfile

- name: Install what the installer and nvcc need
  gpufleet.stack.packages:
    names: "{{ _cuda_toolkit.packages }}"
    component: cuda
  when: _cuda_toolkit.packages | length > 0

- name: Install the toolkit, without its bundled driver
  gpufleet.stack.cuda_runfile:
    src: "{{ _cuda_runfile.path }}"
    version: "{{ _cuda_toolkit.version }}"
    path: "{{ _cuda_toolkit.path }}"
  register: _cuda_installed

- name: Note the site's files that had to be moved
  gpufleet.stack.record:
    result: "{{ _cuda_installed }}"
  when: _cuda_installed.findings | default([]) | length > 0
