from lab import training


def stage(lab, wanted):
    training.offer_openmpi(lab)
    lab.fleet({name: options | training.builder_options() for name, options in wanted.items()})
