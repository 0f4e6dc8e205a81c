---
- name: Install the compiler
  gpufleet.stack.packages:
    names: "{{ _cuda_compiler.packages }}"
    component: cuda

- name: Show it to nvcc alone
  gpufleet.stack.cuda_compiler:
    path: "{{ _cuda_compiler.toolkit }}"
    gcc: "{{ _cuda_compiler.gcc }}"
  when: _cuda_compiler.gcc is not none
