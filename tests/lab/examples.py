"""The examples that ansible-doc shows, ready to run."""

import ast

import yaml

from lab.host import REPO

# The plugins whose examples need more than a working node, by what they need, in the order in which they run.
NEEDS = {
    "no driver": "nvidia_runfile nvidia_dkms nvidia_stage nvidia_swap nvidia_modules cuda_runfile archive_tree"
    " cuda_compiler",
    "a second kernel": "dkms_for_kernel default_kernel",
    "an enrolled key": "module_signing",
    "docker": "repository packages image container_check",
    "saved facts": "replan",
    "plans": "source_check",
    "a folder for a bundle": "bundle bundle_packages",
    "a cluster": "kubectl_host kubernetes_node kubernetes_token device_plugin gpu_pod flannel kubernetes_drain kubectl"
    " health_tally",
    "no cluster yet": "kubeadm",
    "slurm": "slurm_drain",
    "gpus in slurm": "slurm_gpus",
    "settings": "gpu_settings nvidia_module_params",
    "builds": "openmpi_default training_environment horovod_check",
    "tensorflow on a gpu": "tensorflow_check",
    "pytorch": "pytorch_check pytorch_all_reduce",
    "jax on a gpu": "jax_check",
    "jupyter": "jupyter_service",
    "an acceptance": "acceptance nccl_round acceptance_test rdma_runtime",
    "a watch": "health_watch",
    "a release": "add_release",
    "to fail": "refuse",
}


def of_role(name, hosts="gpu_nodes", **variables):
    """The role's example as plays, aimed at these hosts. `variables` replace those of the play."""
    specs = yaml.safe_load((REPO / f"roles/{name}/meta/argument_specs.yml").read_text())
    plays = yaml.safe_load(specs["argument_specs"]["main"]["examples"])
    for play in plays:
        play.update(hosts=hosts, gather_facts=False)
        play.setdefault("vars", {}).update(variables)
    return plays


def of_plugins():
    """The tasks or plays of each module, filter and lookup, by its name."""
    return {
        path.stem: yaml.safe_load(ast.literal_eval(statement.value))
        for kind in ("modules", "filter", "lookup")
        for path in sorted(REPO.glob(f"plugins/{kind}/*.py"))
        for statement in ast.parse(path.read_text()).body
        if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == "EXAMPLES"
    }


def needing(need, hosts):
    """The examples with this need as plays. Nodes are planned first."""
    shown = of_plugins()
    tasks = [task for name in NEEDS[need].split() for task in shown[name]]
    roles = [] if hosts == "localhost" else ["gpufleet.stack.preflight"]
    return [{"hosts": hosts, "gather_facts": False, "roles": roles, "tasks": tasks}]
