from lab import containers


def stage(lab, wanted):
    containers.publish(lab)
    lab.fleet({name: options | containers.node_options("docker") for name, options in wanted.items()})
