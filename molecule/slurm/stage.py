from lab import slurm


def stage(lab, wanted):
    ((name, options),) = wanted.items()
    node = slurm.cluster(lab, [name], "GresTypes=gpu\nSelectType=select/cons_tres\n", **options)[name]
    node.write("/etc/slurm/gres.conf", "# the site's own\n")
    node.run("sed -i 's/CPUs=1/& Gres=gpu:h100:2/' /etc/slurm/slurm.conf")
