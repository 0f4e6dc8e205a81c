from lab import kubernetes


def stage(lab, wanted):
    kubernetes.publish(lab)
    kubernetes.nodes(lab, wanted)
