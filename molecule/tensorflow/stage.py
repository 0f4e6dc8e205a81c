from lab import training


def stage(lab, wanted):
    training.offer_tensorflow(lab)
    lab.vars["gpufleet_build_cache"] = str(lab.folder / "builds")
    lab.fleet(wanted)
