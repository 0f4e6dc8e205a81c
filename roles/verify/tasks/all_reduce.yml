---
# Each step ends on all nodes before the next begins.
- name: Sign up for the all-reduce
  gpufleet.stack.pytorch_all_reduce:
    environment: "{{ _verify_environment }}"
    step: join

- name: Start the ranks of the first node in each team
  gpufleet.stack.pytorch_all_reduce:
    environment: "{{ _verify_environment }}"
    step: lead

- name: Start the ranks of the others
  gpufleet.stack.pytorch_all_reduce:
    environment: "{{ _verify_environment }}"
    step: follow

- name: Collect what the ranks found
  gpufleet.stack.pytorch_all_reduce:
    environment: "{{ _verify_environment }}"
    step: collect
  register: _verify_all_reduce

- name: Record the proof of the all-reduce
  gpufleet.stack.record:
    result: "{{ _verify_all_reduce }}"
