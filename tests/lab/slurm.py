"""Debian's Slurm on lab nodes."""

from lab import images

CONFIGURATION = """\
ClusterName=lab
SlurmctldHost={name}(127.0.0.1)
SlurmUser=slurm
StateSaveLocation=/var/lib/slurm/slurmctld
SlurmdSpoolDir=/var/lib/slurm/slurmd
SlurmctldPidFile=/run/slurmctld.pid
SlurmdPidFile=/run/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MessageTimeout=90
SlurmdParameters=config_overrides
NodeName={name} NodeAddr=127.0.0.1 CPUs=1
PartitionName=gpu Nodes={name} Default=YES State=UP
"""
STATE = "sinfo --noheader --format='%T %E'"


def image():
    return images.derive("slurm", packages=["slurmd", "slurmctld", "slurm-client", "munge"])


def cluster(lab, names, more="", **options):
    """Idle nodes by name. The first is the controller too, and `more` is added to slurm.conf."""
    nodes = lab.fleet({name: {"image": image(), **options} for name in names})
    head = nodes[names[0]]
    text = CONFIGURATION.partition("NodeName")[0].format(name=head.name).replace("127.0.0.1", head.address)
    text += "".join(f"NodeName={name} NodeAddr={node.address} CPUs=1\n" for name, node in nodes.items())
    for node in nodes.values():
        node.write("/etc/slurm/slurm.conf", text + "PartitionName=gpu Nodes=ALL Default=YES State=UP\n" + more)
        node.run("nvidia-smi -L && systemctl restart munge " + "slurmctld " * (node is head) + "slurmd")
    head.wait_for(f"sinfo --noheader --format='%T %D' | grep -qx 'idle {len(nodes)}'", timeout=300)
    return nodes
