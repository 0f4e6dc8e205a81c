---
- name: Plan for itself, when the role is used alone
  ansible.builtin.include_role:
    name: gpufleet.stack.preflight
    tasks_from: alone
  vars:
    _preflight_components: [cuda]
  when: _gpufleet_purpose is not defined

- name: Set up CUDA
  block:
    - name: Install each missing toolkit
      ansible.builtin.include_tasks: toolkit.yml
      loop: "{{ gpufleet_plan.missing_toolkits }}"
      loop_control:
        loop_var: _cuda_toolkit
        label: "{{ _cuda_toolkit.version }}"

    - name: Give each toolkit a g++ that its nvcc accepts
      ansible.builtin.include_tasks: host_compiler.yml
      loop: "{{ gpufleet_plan.host_compilers }}"
      loop_control:
        loop_var: _cuda_compiler
        label: "{{ _cuda_compiler.toolkit }}"

    - name: Install each missing cuDNN and NCCL
      ansible.builtin.include_tasks: library.yml
      loop: "{{ gpufleet_plan.missing_libraries }}"
      loop_control:
        loop_var: _cuda_library
        label: "{{ _cuda_library.name }} {{ _cuda_library.version }}"

    - name: Point /usr/local/cuda, PATH and the loader at the chosen toolkit
      gpufleet.stack.cuda_default:
        path: "{{ gpufleet_plan.cuda.path }}"
        libraries: "{{ gpufleet_plan.cuda.library_paths }}"
        on_path: "{{ gpufleet_plan.settings.cuda_on_path }}"
      when: gpufleet_plan.cuda is not none and gpufleet_plan.cuda.managed

    - name: Write the modulefiles
      gpufleet.stack.managed_files:
        component: cuda
        files: "{{ gpufleet_plan.modulefiles.cuda }}"
        replace: false
      when: gpufleet_plan.modulefiles is not none
  rescue:
    - name: Report why the node stopped
      ansible.builtin.include_tasks: "{{ role_path }}/../report/tasks/stopped.yml"
