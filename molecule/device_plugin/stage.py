from lab import kubernetes


def stage(lab, wanted):
    kubernetes.ready(lab, wanted, {"gpufleet_components": ["kubernetes"], "gpufleet_lock": "ignore"})
