from lab import training


def stage(lab, wanted):
    training.publish_cuda(lab, "10.2.89", "7.6.5.32+cuda10.2")
    lab.cuda("9.2.148")
    lab.fleet(wanted)
