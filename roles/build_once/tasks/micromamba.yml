---
- name: Get micromamba
  gpufleet.stack.download:
    artifact: "{{ gpufleet_plan[_build_once_framework].micromamba }}"
  register: _build_once_micromamba

- name: Install micromamba
  when: not ansible_check_mode
  block:
    - name: Enter it in the ledger, and put it on PATH
      gpufleet.stack.managed_files:
        component: "{{ _build_once_framework }}"
        replace: false
        claim: {trees: [/opt/gpufleet/micromamba]}
        files:
          - {path: /usr/local/bin/micromamba, link: /opt/gpufleet/micromamba/bin/micromamba}

    - name: Make its folder
      ansible.builtin.file:
        path: /opt/gpufleet/micromamba/bin
        state: directory
        mode: "0755"

    - name: Copy the program
      ansible.builtin.copy:
        src: "{{ _build_once_micromamba.path }}"
        dest: /opt/gpufleet/micromamba/bin/micromamba
        remote_src: true
        mode: "0755"
