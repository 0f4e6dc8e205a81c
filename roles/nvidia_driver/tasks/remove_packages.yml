---
- name: Unload the packaged driver
  gpufleet.stack.nvidia_modules:
    state: unloaded

# Unless they are purged, their rules for modprobe stay, and so do masks on their units.
- name: Remove the driver's packages, and Debian's helpers that depend on them
  gpufleet.stack.packages:
    names: "{{ ansible_facts.gpufleet_facts.nvidia_driver.package_set }}"
    component: driver
    state: absent
    may_remove: [glx-*, update-glx]
    purge: true

- name: Drop the version pin
  gpufleet.stack.managed_files:
    component: driver
    files: [{path: /etc/apt/preferences.d/gpufleet-nvidia-driver}]
