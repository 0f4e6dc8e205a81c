---
argument_specs:
  main:
    short_description: Observe a node, plan its versions, and stop it before any change if the plan cannot work
    description:
      - Changes nothing. Sets the four facts under C(ansible_facts), and C(gpufleet_plan), which every other role reads.
      - The fleet-wide variables are defined here.
    examples: |
      - name: Stop the nodes that could not take the driver and CUDA
        hosts: gpu_nodes
        become: true
        roles:
          - role: gpufleet.stack.preflight
            gpufleet_components: [driver, cuda]
    options:
      gpufleet_components:
        description: What to set up. A component brings in those that it cannot work without.
        type: list
        elements: str
        choices: [driver, cuda, gpu_settings, containers, kubernetes, device_plugin, openmpi, tensorflow, horovod, pytorch, jax, jupyter, rdma, slurm, health]
        default: [driver, cuda, containers]
      gpufleet_allow_reboot:
        description: Reboot a node that needs it. Otherwise the node stops and says so.
        type: bool
        default: false
      gpufleet_reboot_timeout:
        description: Seconds to wait for a node to come back. Large servers take many minutes.
        type: int
        default: 1800
      gpufleet_package_lock_timeout:
        description: Seconds to wait for another program's apt or dnf lock.
        type: int
        default: 300
      gpufleet_expected_gpus:
        description: A node with fewer GPUs fails. If it is unset, one with fewer than in its last report gets a warning.
        type: int
      gpufleet_ignore_gpus:
        description: Cards that are not ours to plan for or prove, by PCI address or by id, such as C(10de:128b).
        type: list
        elements: str
        default: []
      gpufleet_python_paths:
        description: Prefixes of other people's conda and virtual environments, with wildcards. Their builds are read, never run.
        type: list
        elements: str
        default: []
      gpufleet_python_paths_timeout:
        description: Seconds for reading all of them. What is left then is named as not checked.
        type: int
        default: 30
      gpufleet_known_findings:
        description: Findings to show as info. Each is an id, or a mapping with C(id) and any of C(reason) and C(gpu).
        type: list
        elements: raw
        default: []
      gpufleet_add_driver:
        description: The driver release that the playbook C(add_release) adds, with its Fabric Manager.
        type: str
      gpufleet_add_cuda:
        description: The CUDA update that C(add_release) adds, such as C(13.5.1).
        type: str
      gpufleet_add_cudnn:
        description: The cuDNN release that C(add_release) adds, such as C(9.10.2).
        type: str
      gpufleet_catalog_file:
        description: The file of variables in which C(add_release) keeps C(gpufleet_catalog).
        type: str
      gpufleet_catalog:
        description: Entries to merge over the shipped catalog, for a newer release or a file of your own.
        type: dict
        default: {}
      gpufleet_mirror:
        description: Take C(https://HOST/PATH) from C(MIRROR/HOST/PATH), for files and for the repositories that we add.
        type: str
      gpufleet_proxy:
        description: The HTTP proxy for every download, such as C(http://user:password@proxy:3128).
        type: str
      gpufleet_proxy_exceptions:
        description: Hosts to reach without the proxy.
        type: list
        elements: str
        default: [localhost, 127.0.0.1]
      gpufleet_download_on_controller:
        description: Download each file once, on the controller, and copy it to the nodes.
        type: bool
        default: false
      gpufleet_bundle:
        description: Take every file from this bundle, a folder on the controller.
        type: str
      gpufleet_allow_uninstall:
        description: Consent for C(uninstall), which refuses without it.
        type: bool
        default: false
