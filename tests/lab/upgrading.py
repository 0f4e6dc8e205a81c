"""What the upgrade's scenarios share: three releases, and hooks that log when a node leaves and rejoins service."""

import json

OLD, NEW, BAD = "580.178.04", "580.196.07", "580.173.02"
LOG = "/run/service.log"


def variables(lab, version, **more):
    hooks = {}
    for hook in ("drain", "return"):
        path = lab.folder / f"{hook}.yml"
        path.write_text(
            json.dumps([{"name": f"Site {hook}", "ansible.builtin.raw": f"echo {hook} $(date +%s.%N) >>{LOG}"}])
        )
        hooks[f"gpufleet_upgrade_{hook}_tasks"] = str(path)
    # In the inventory, so that a node's own variables can differ.
    lab.vars["nvidia_driver_version"] = version
    return {"gpufleet_components": ["driver"], **hooks, **more}


def upgrade(lab, version, limit=None, **more):
    return lab.playbook("playbooks/upgrade.yml", variables(lab, version, **more), limit=limit)


def start_upgrade(lab, version, limit=None, **more):
    # Tests follow the run by its tasks' names, the skipped ones included.
    env = {"ANSIBLE_DISPLAY_SKIPPED_HOSTS": "true"}
    return lab.start_playbook("playbooks/upgrade.yml", variables(lab, version, **more), limit=limit, env=env)


def service_log(node):
    return [line.split() for line in node.output(f"cat {LOG} 2>/dev/null || true").splitlines()]


def drained(node):
    return [event for event, _time in service_log(node)]


def loaded(node):
    return node.output("cat /sys/module/nvidia/version")
