"""Real Slurm takes our gres.conf, and real Lmod and Environment Modules load our modulefiles."""

import pytest
from lab import examples, images, slurm
from lab.upgrading import OLD
from unit.varied_nodes import drafts

ON = {"gpufleet_components": ["driver", "gpu_settings", "slurm"]}
SITES = "# the site's own\nNodeName=elsewhere[1-4] Name=gpu File=/dev/nvidia0\n"


def declare(node, gres):
    node.run(f"sed -i -E 's/(CPUs=1).*/\\1 {gres}/' /etc/slurm/slurm.conf && systemctl restart slurmctld slurmd")


def test_a_node_offers_its_gpus_and_is_drained_for_a_new_layout(own_lab):
    lab = own_lab
    more = "GresTypes=gpu\nSelectType=select/cons_tres\n"
    node = slurm.cluster(lab, ["a"], more, gpus=["H100"] * 2, driver=OLD)["a"]
    node.write("/etc/slurm/gres.conf", SITES)

    run = lab.playbook("site.yml", ON)
    assert "Gres=gpu:h100:2" in run.findings("a")["slurm-gres-differs"]["fix"] and "slurm-job-failed" in run.findings(
        "a"
    ), run
    assert node.read("/etc/slurm/gres.conf").startswith(SITES) and node.output(slurm.STATE) == "idle none"

    declare(node, "Gres=gpu:h100:2")
    node.wait_for("sinfo --noheader --format='%T %G' | grep -qx 'idle gpu:h100:2'")
    run = lab.playbook("site.yml", ON)
    assert (
        run.rc == 0
        and run.recap["a"]["changed"] == 0
        and list(run.findings("a", "warning")) == ["slurm-devices-unconfined"]
    ), run
    assert [proof["status"] for proof in run.node("a")["proofs"] if proof["name"] == "slurm"] == ["passed"]

    divided = ON | {"gpu_settings_for": [{"gpus": [1], "mig": {"3g.40gb": 2}}]}
    assert "upgrade-required" in lab.playbook("site.yml", divided).findings("a", "error")
    node.run(
        "cd /tmp && sbatch --gres=gpu:2 --wrap 'until test -e /tmp/go; do sleep 1; done; nvidia-smi -L > /tmp/seen'"
    )
    node.wait_for("squeue --noheader --states=R | grep -q .")
    node.run(
        "(timeout 200 sh -c 'until sinfo | grep -q drng; do sleep 1; done'; sleep 5; touch /tmp/go) >/dev/null 2>&1 &"
    )
    run = lab.playbook("playbooks/upgrade.yml", divided)
    assert "MIG" not in node.read("/tmp/seen") and "MIG 3g.40gb" in node.output("nvidia-smi -L"), run
    gres = "Gres=gpu:h100:1,gpu:h100_3g.40gb:2"
    assert gres in run.findings("a")["slurm-gres-differs"]["fix"], run

    declare(node, gres)
    run = lab.playbook("playbooks/upgrade.yml", divided)
    node.wait_for("sinfo --noheader --format='%T' | grep -qx idle")
    assert run.rc == 0 and "MultipleFiles=/dev/nvidia1,/dev/nvidia-caps/" in node.read("/etc/slurm/gres.conf"), run
    assert node.output("cd /tmp && srun --gres=gpu:h100_3g.40gb:1 printenv SLURM_GPUS_ON_NODE") == "1"
    run = lab.playbook(examples.of_role("slurm") + examples.needing("gpus in slurm", "a"), divided)
    assert run.rc == 0 and run.recap["a"]["changed"] == 0, run
    assert lab.playbook("playbooks/verify.yml", divided).rc == 0


@pytest.mark.parametrize(
    "wanted",
    [ON, {"gpufleet_components": ["driver", "gpu_settings"], "gpu_settings_mig": {"7g.80gb": 1}}],
    ids=["gres.conf", "MIG"],
)
def test_a_run_that_is_killed_before_it_restarts_slurmd_does_so_next_time(own_lab, wanted):
    lab, started = own_lab, "systemctl show --property=InvocationID slurmd"
    node = slurm.cluster(lab, ["a"], "GresTypes=gpu\nSelectType=select/cons_tres\n", gpus=["H100"], driver=OLD)["a"]
    declare(node, "Gres=gpu:h100:1")
    node.wait_for("scontrol update NodeName=a State=DRAIN Reason=work")
    killer = '#!/bin/sh\n[ "$1" = try-restart ] && exec kill -9 $PPID\nexec /usr/bin/systemctl "$@"\n'
    node.write("/usr/local/sbin/systemctl", killer, "755")
    before = node.output(started)
    assert lab.playbook("site.yml", wanted).rc != 0 and node.output(started) == before
    node.run("rm /usr/local/sbin/systemctl")

    run = lab.playbook("playbooks/doctor.yml", wanted)
    assert "a run ended before" in str(run.findings("a")["inventory-drift"]), run
    run = lab.playbook("site.yml", wanted, args=["--skip-tags", "verify"])
    assert run.rc == 0 and node.output(started) != before, run
    assert lab.playbook("site.yml", wanted, args=["--skip-tags", "verify"]).recap["a"]["changed"] == 0


def test_modules_choose_among_toolkits_that_are_on_nobodys_path(own_lab):
    own_lab.cuda("10.0.130")
    own_lab.cuda("11.3.1")
    systems = {"lmod": "lmod", "tcl": "environment-modules"}
    nodes = own_lab.fleet(
        {name: {"driver": OLD, "image": images.derive(name, packages=[package])} for name, package in systems.items()}
    )
    wanted = {"gpufleet_components": ["driver", "cuda"], "cuda_version": "11.3", "cuda_extra_versions": ["10.0"]}
    wanted |= {"cuda_modulefiles": True, "cuda_on_path": False}
    for changes in (True, False):
        run = own_lab.playbook("site.yml", wanted)
        assert run.rc == 0 and all(bool(counts["changed"]) == changes for counts in run.recap.values()), run
    for node in nodes.values():
        assert not node.succeeds("bash -lc 'command -v nvcc' || grep -r cuda /etc/ld.so.conf.d")
        assert "release 10.0" in node.output("bash -lc 'module load cuda/10.0 && nvcc --version'")
        swapped = "module load cuda/10.0 && module swap cuda cuda/11.3 && echo $CUDA_HOME $LD_LIBRARY_PATH"
        assert node.output(f"bash -lc '{swapped}'") == "/usr/local/cuda-11.3 /usr/local/cuda-11.3/lib64"

    # Loading a modulefile needs nothing of what it names, which would take minutes to build.
    plan = drafts()["modulefiles"].plan
    environment = plan["environments"][0]
    for node in nodes.values():
        for file in plan["modulefiles"]["openmpi"] + plan["modulefiles"]["tensorflow"]:
            node.write(file["path"], file["content"])
        said = node.output(f"bash -lc 'module load openmpi environment/{environment['name']} && echo $MPI_HOME $PATH'")
        assert said.startswith(f"{plan['openmpi']['prefix']} {environment['path']}/bin:")

    assert own_lab.playbook("site.yml", wanted | {"cuda_modulefiles": False, "cuda_on_path": True}).rc == 0
    assert all(node.succeeds("bash -lc 'command -v nvcc && ! module load cuda/10.0'") for node in nodes.values())
