from lab import training


def stage(lab, wanted):
    training.offer_variants(lab)
    lab.fleet(wanted)
