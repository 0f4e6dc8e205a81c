---
- name: Examine the node
  gpufleet.stack.examine:
    purpose: doctor

- name: Collect the tools' output, and write the archive
  gpufleet.stack.support_archive:
  register: _support_archive

- name: Say where it is
  ansible.builtin.debug:
    msg: "{{ {'archive': _support_archive.path, 'incomplete': _support_archive.incomplete} }}"
  when: not ansible_check_mode
