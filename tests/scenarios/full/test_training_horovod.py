"""Real Open MPI built from source, real TensorFlow 1.15, real Horovod, and an all-reduce over SSH on two nodes' CPUs.

The tests follow one fleet through time, in the order written.
"""

import pytest
from lab import examples, training

OWN_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOwn alice@laptop"
HOURS = 4 * 3600


@pytest.fixture(scope="module")
def first(lab):
    training.offer_horovod(lab)
    options = dict(training.builder_options(), driver="580.178.04", cuda="10.0.130")
    for node in lab.fleet({"a": dict(options, gpus=["V100"] * 2), "b": options}).values():
        node.run("useradd -m alice && mkdir -m 700 /home/alice/.ssh")
        node.write("/home/alice/.ssh/authorized_keys", OWN_KEY, "600")
        node.run("chown -R alice: /home/alice")
        # Every node has this address, as with Docker, so ranks that choose it never meet.
        node.run(
            "ip link add docker0 type bridge && ip address add 172.17.0.1/16 dev docker0 && ip link set docker0 up"
        )
    lab.vars.update(gpufleet_components=["horovod"], horovod_user="alice", horovod_ssh_trust=True, horovod_timeout=900)
    ahead = lab.playbook(examples.of_role("build_once"), timeout=HOURS)
    assert ahead.rc == 0, ahead
    for node in lab.nodes.values():
        assert node.succeeds("test -x /opt/gpufleet/openmpi-*/bin/mpirun && ! test -e /usr/local/openmpi")
    alone = [play for role in ("openmpi", "tensorflow_wheel", "horovod") for play in examples.of_role(role)]
    installed = lab.playbook(alone, timeout=HOURS)
    assert installed.rc == 0, installed
    return lab.playbook("playbooks/verify.yml")


def horovod_proof(run, name):
    (proof,) = [item for item in run.node(name)["proofs"] if item["name"] == "horovod"]
    return proof


def as_alice(node, command):
    return node.output(f"cd / && runuser -u alice -- {command}")


def test_the_sum_over_three_ranks_on_two_nodes_is_right(first):
    for name in "ab":
        assert set(first.findings(name, "error")) == {"framework-on-cpu"}, first
        proof = horovod_proof(first, name)
        assert (proof["status"], proof["ranks"], proof["nodes"]) == ("passed", 3, 2), first


def test_horovod_was_compiled_by_gcc_10_from_a_lock_and_needs_nothing_of_it(lab, first):
    extension = "/opt/gpufleet/envs/tf1/lib/python3.7/site-packages/horovod/tensorflow/mpi_lib*.so"
    assert "conda-forge gcc 10." in lab.nodes["b"].output(f"readelf --string-dump=.comment {extension}")
    assert lab.nodes["a"].output("find /var/cache/gpufleet /opt -name '*conda-linux-gnu-g++'") == ""
    (lock,) = lab.folder.glob(".gpufleet.lock.d/horovod-tools-debian12-*.conda.txt")
    assert "/gxx_impl_linux-64-10." in lock.read_text()


def test_site_mends_a_partial_list_of_peers_and_a_broken_horovod(lab, first):
    lab.nodes["b"].run("rm /etc/gpufleet/mpi/peers.json /opt/gpufleet/envs/tf1/lib/*/*/horovod/tensorflow/mpi_lib*")
    assert "horovod-not-loadable" in lab.playbook("playbooks/doctor.yml", limit="b").findings("b")
    alone = lab.playbook("site.yml", args=["--skip-tags", "verify"], limit="b")
    assert "mpi-peers-partial" in alone.findings("b"), alone
    together = lab.playbook("site.yml", args=["--tags", "horovod"])
    assert not {"mpi-peers-partial", "horovod-not-loadable"} & set(together.findings("b")), together
    assert horovod_proof(together, "b")["status"] == "passed"


def test_the_modules_examples_run_as_far_as_simulated_gpus_allow(lab, first):
    run = lab.playbook(examples.needing("builds", "gpu_nodes"))
    assert run.rc == 0, run
    run = lab.playbook(examples.needing("tensorflow on a gpu", "b"))
    assert run.rc != 0 and "framework-on-cpu" in run.output, run


@pytest.mark.parametrize(
    ("firewall", "said"),
    [("blackhole", ["cannot reach each other"]), ("lookup 100", ["did not end within 45 s", "a (eth0)", "b (eth0)"])],
    ids=["rejects", "drops"],
)
def test_a_firewall_between_ranks_names_the_nodes_and_their_interfaces(lab, first, firewall, said):
    """Either node may launch the ranks, so both get the firewall. It lets SSH through."""
    a, b = lab.nodes["a"], lab.nodes["b"]
    for node, peer in ((a, b), (b, a)):
        # Table 100 leads into a bridge without ports, where packets vanish and no error comes back.
        node.run(f"ip neighbour replace {peer.address} lladdr 02:00:00:00:00:01 dev docker0")
        node.run(f"ip route replace {peer.address} dev docker0 src {node.address} table 100")
        node.run("ip rule add priority 10 ipproto 6 sport 22 lookup main")
        node.run(f"ip rule add priority 11 to {peer.address} dport 1024-65534 {firewall}")
    try:
        run = lab.playbook("playbooks/verify.yml", {"horovod_timeout": 45})
        left = [node.output("ps -o pid=,stat= -C orted | grep -v Z; true") for node in (a, b)]
    finally:
        for node in (a, b):
            node.run("ip rule del priority 10; ip rule del priority 11")
    assert left == ["", ""]
    fault = run.findings("a")["mpi-wrong-interface"]
    assert all(words in fault["message"] for words in said), fault
    assert any("b uses eth0" in line for line in fault["evidence"]), fault
    assert horovod_proof(run, "b")["status"] == "failed"


def test_without_the_trust_the_keys_are_gone_and_the_proof_says_why_it_fails(lab, first):
    run = lab.playbook("site.yml", {"horovod_ssh_trust": False})
    assert "as alice" in run.findings("a")["mpi-remote-launch"]["message"], run
    for node in lab.nodes.values():
        assert node.read("/home/alice/.ssh/authorized_keys").strip() == OWN_KEY
        assert node.output("ls /etc/gpufleet/mpi/keys") == ""


def test_uninstalling_leaves_nothing_of_the_training_stack(lab, first):
    run = lab.playbook("playbooks/uninstall.yml", {"gpufleet_allow_uninstall": True}, limit="b")
    assert run.rc == 0, run
    assert lab.nodes["b"].output("find /opt /etc /usr/local -name '*openmpi*' -o -name tf1 -o -name hostfile") == ""
    assert "libmpi" not in lab.nodes["b"].output("ldconfig -p")


def test_a_node_that_reaches_nothing_gets_the_finished_builds_from_a_bundle(lab, first):
    options = dict(training.builder_options(), driver="580.178.04", cuda="10.0.130", isolated=True)
    builder = {"groups": ["builders"], "files": {"/etc/apt/sources.list": ""}}
    node = lab.fleet({"sealed": options, "builder": builder})["sealed"]
    node.run("useradd -m alice")
    assert lab.playbook("playbooks/doctor.yml", limit="sealed").fleet
    bundle = {"gpufleet_bundle": str(lab.folder / "bundle")}
    wanted = {"bundle_nodes": ["sealed"], "bundle_builders": {"debian-12-x86_64": "builder"}}
    made = lab.playbook("playbooks/bundle.yml", {**bundle, **wanted, "bundle_controller": False})
    assert made.rc == 0, made
    lab.server.stop()
    inside = {**bundle, "gpufleet_build_cache": str(lab.folder / "no-builds")}
    run = lab.playbook("site.yml", inside, args=["--skip-tags", "verify"], limit="sealed")
    assert run.rc == 0 and not (lab.folder / "no-builds").exists(), run
    program = "import horovod.tensorflow as hvd; hvd.init(); print(hvd.size())"
    assert as_alice(node, f"/opt/gpufleet/envs/tf1/run python -c '{program}'").splitlines()[-1] == "1"
