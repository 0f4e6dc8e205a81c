---
- name: Start the scenario's platforms as lab nodes
  hosts: localhost
  gather_facts: false
  vars_files: [vars.yml]
  tasks:
    - name: Start the lab
      ansible.builtin.command:
        argv: "{{ lab_command + ['start', molecule_yml.platforms | to_json, lab_inventory, molecule_scenario_directory] }}"
        chdir: "{{ lab_tests }}"
        creates: "{{ lab_inventory }}"
