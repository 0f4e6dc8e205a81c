---
- name: Install what unpacks it, and the InfiniBand tools and modules that NVLink 5 needs
  gpufleet.stack.packages:
    names: "{{ _nvidia_driver_side.fabric_manager.packages }}"
    optional: "{{ _nvidia_driver_side.fabric_manager.optional_packages }}"
    component: driver

- name: Install the NVLink subnet manager
  when: _nvidia_driver_side.fabric_manager.nvlsm is not none
  block:
    - name: Download the subnet manager
      gpufleet.stack.download:
        artifact: "{{ _nvidia_driver_side.fabric_manager.nvlsm }}"
      register: _nvidia_driver_nvlsm

    - name: Unpack it where Fabric Manager looks
      gpufleet.stack.archive_tree:
        src: "{{ _nvidia_driver_nvlsm.path }}"
        dest: "{{ _nvidia_driver_side.fabric_manager.path }}-nvlsm"
        component: driver
        links: {".": /opt/nvidia/nvlsm, share/nvidia/nvlsm: /usr/share/nvidia/nvlsm}

- name: Install Fabric Manager at the driver's version
  when: _nvidia_driver_side.fabric_manager.artifact is not none
  block:
    - name: Download Fabric Manager
      gpufleet.stack.download:
        artifact: "{{ _nvidia_driver_side.fabric_manager.artifact }}"
      register: _nvidia_driver_fabric_manager

    - name: Unpack it and link it into place
      gpufleet.stack.archive_tree:
        src: "{{ _nvidia_driver_fabric_manager.path }}"
        dest: "{{ _nvidia_driver_side.fabric_manager.path }}"
        component: driver
        links:
          bin: /usr/bin
          etc: /usr/share/nvidia/nvswitch
          share/nvidia/nvswitch: /usr/share/nvidia/nvswitch
        units: systemd
