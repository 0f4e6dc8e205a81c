---
# Written by `make generated` from meta/argument_specs.yml, which describes each variable.
k8s_device_plugin_image: nvcr.io/nvidia/k8s-device-plugin:v0.20.0
k8s_device_plugin_namespace: kube-system
k8s_device_plugin_replicas: 1
k8s_device_plugin_mig_strategy: auto
k8s_device_plugin_taint: false
k8s_device_plugin_pass_device_specs: true
k8s_device_plugin_timeout: 300
k8s_device_plugin_proof_namespace: default
k8s_device_plugin_proof_gpus: 1
