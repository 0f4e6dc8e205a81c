"""The example component of docs/architecture.md, through its life on a node."""

from lab.toy_component import collection_with_it

GREETING = "/etc/motd.d/gpufleet"


def test_it_is_missed_applied_kept_and_removed(own_lab, tmp_path):
    copy, node = collection_with_it(tmp_path), own_lab.fleet({"a": {"driver": "580.178.04"}})["a"]
    own_lab.vars["gpufleet_components"] = ["driver", "motd"]

    def play(name, **variables):
        return own_lab.playbook(
            str(copy / name), variables, env={"ANSIBLE_COLLECTIONS_PATH": str(copy / "collections")}
        )

    assert "inventory-drift" in play("playbooks/doctor.yml").findings("a")
    run = play("site.yml")
    assert (run.node("a")["status"], node.output(f"cat {GREETING}")) == ("healthy", "Welcome. GPUs: 1"), run
    assert play("site.yml").recap["a"]["changed"] == 0
    run = play("playbooks/uninstall.yml", gpufleet_allow_uninstall=True, uninstall_components=["motd"])
    assert run.rc == 0 and not node.succeeds(f"test -e {GREETING}"), run
