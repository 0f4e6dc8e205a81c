from lab import training


def stage(lab, wanted):
    training.offer_horovod(lab)
    for node in lab.fleet({name: options | training.builder_options() for name, options in wanted.items()}).values():
        node.run("useradd -m alice")
