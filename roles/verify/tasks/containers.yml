---
- name: Prove the GPUs in a container of each engine
  when: gpufleet_plan.containers.proof.engines | length > 0
  block:
    - name: Run a kernel in each engine, if all have the image
      gpufleet.stack.container_check:
        ignore_gpus: "{{ gpufleet_plan.settings.gpufleet_ignore_gpus }}"
        image: "{{ gpufleet_plan.containers.proof.image }}"
        engines: "{{ gpufleet_plan.containers.proof.engines }}"
        timeout: "{{ gpufleet_plan.settings.verify_timeout }}"
      register: _verify_containers

    - name: Get the image, and try again
      ansible.builtin.include_tasks: containers_pull.yml
      when: _verify_containers.lacking | default([]) | length > 0

    - name: Record the proofs in containers
      gpufleet.stack.record:
        result: "{{ _verify_containers }}"
