---
- name: Have apt prefer that one version for the whole set
  gpufleet.stack.managed_files:
    component: driver
    files:
      - path: /etc/apt/preferences.d/gpufleet-nvidia-driver
        content: "{{ lookup('ansible.builtin.template', 'apt-pin.j2') }}"
  when: _nvidia_driver_side.driver.packages.pin | length > 0
