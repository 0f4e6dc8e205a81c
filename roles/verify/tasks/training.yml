---
# Every proof runs even if another has failed. The report fails the node by what is recorded.
- name: Compute with TensorFlow on every GPU, in each environment
  gpufleet.stack.tensorflow_check:
    ignore_gpus: "{{ gpufleet_plan.settings.gpufleet_ignore_gpus }}"
    prefix: "{{ item.path }}"
    load_seconds: "{{ gpufleet_plan.settings.tensorflow_wheel_load_seconds }}"
    mixed_precision: "{{ gpufleet_plan.settings.tensorflow_wheel_mixed_precision }}"
    timeout: "{{ gpufleet_plan.settings.tensorflow_wheel_check_timeout * item.patience }}"
  loop: "{{ gpufleet_plan.tensorflow.environments if gpufleet_plan.tensorflow and 'tensorflow' in _verify_components else [] }}"
  loop_control:
    label: "{{ item.name }}"
  register: _verify_tensorflow
  failed_when: _verify_tensorflow.findings is not defined and not ansible_check_mode

- name: Record the proofs of TensorFlow
  gpufleet.stack.record:
    result: "{{ _verify_tensorflow }}"

- name: Prove Horovod
  when:
    - gpufleet_plan.horovod is not none and 'horovod' in _verify_components
    - gpufleet_plan.horovod.environments | length > 0
  block:
    - name: Sign up for the all-reduce
      gpufleet.stack.horovod_check:
        step: join

    - name: Sum over one rank for each GPU, across the nodes
      gpufleet.stack.horovod_check:
        step: prove
      register: _verify_horovod
      failed_when: _verify_horovod.findings is not defined

    - name: Record the proof of Horovod
      gpufleet.stack.record:
        result: "{{ _verify_horovod }}"

- name: Prove Jupyter
  when: gpufleet_plan.jupyter is not none and 'jupyter' in _verify_components
  block:
    - name: Ask the server with and without its token
      gpufleet.stack.jupyter_service:
        service: "{{ gpufleet_plan.jupyter }}"
        state: proved
      register: _verify_jupyter
      failed_when: _verify_jupyter.findings is not defined

    - name: Compute with TensorFlow in the running container, unless that still has the former driver
      gpufleet.stack.tensorflow_check:
        ignore_gpus: "{{ gpufleet_plan.settings.gpufleet_ignore_gpus }}"
        image: "{{ gpufleet_plan.jupyter.image }}"
        container: "{{ omit if ansible_facts.gpufleet_run.purpose == 'upgrade' else 'gpufleet-jupyter' }}"
        engine: "{{ gpufleet_plan.jupyter.engine }}"
        gpus: "{{ gpufleet_plan.jupyter.gpus }}"
        timeout: "{{ gpufleet_plan.settings.tensorflow_wheel_check_timeout }}"
      register: _verify_jupyter_image
      failed_when: _verify_jupyter_image.findings is not defined and not ansible_check_mode

    - name: Record the proofs of Jupyter
      gpufleet.stack.record:
        result: {results: ["{{ _verify_jupyter }}", "{{ _verify_jupyter_image }}"]}
