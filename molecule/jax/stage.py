from lab import training


def stage(lab, wanted):
    training.publish_python(lab, *training.JAX)
    lab.vars["gpufleet_build_cache"] = str(lab.folder / "builds")
    lab.fleet(wanted)
