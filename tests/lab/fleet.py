"""A lab: a network of nodes, a download server, and an inventory for the real playbooks."""

import ipaddress
import json
import os
import shutil
import socket
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lab import architecture, nvidia, packages
from lab.host import FILES, REPO, locked, podman, run, sha256
from lab.machine import Machine
from lab.node import Node
from lab.playbook import Run, tool
from lab.server import Server

# What `auto` picks for the lab's usual nodes; publish others with Lab.driver() and Lab.cuda().
USUAL_DRIVERS = ("580.196.11", "580.196.07", "580.178.04", "620.70.10", "620.70.06")
USUAL_TOOLKITS = ("12.9.1", "13.0.2", "13.3.0", "13.4.1")
SSH_CONFIG = """\
User root
IdentityFile {folder}/key
IdentitiesOnly yes
BatchMode yes
StrictHostKeyChecking no
UserKnownHostsFile /dev/null
LogLevel ERROR
KexAlgorithms curve25519-sha256
ConnectTimeout 60
ServerAliveInterval 15
ServerAliveCountMax 8
ControlMaster auto
ControlPath {folder}/ssh-%h-%p-%r
ControlPersist 120
"""


def lab_folder(name):
    return Path(tempfile.gettempdir()) / name


class Lab:
    """`with Lab() as lab:` removes everything on the way out, unless GPUFLEET_LAB_KEEP is set.

    vars are the inventory's variables for all hosts, and catalog is the overlay among them.
    """

    def __init__(self, name="lab"):
        self.name = f"gpufleet-{name}-{uuid.uuid4().hex[:6]}"
        self.folder = lab_folder(self.name)
        self.key, self.ssh_config = self.folder / "key", self.folder / "ssh_config"
        self.report_dir = self.folder / "reports"
        self.nodes, self.catalog, self.vars = {}, {}, {}
        self.server = None
        self._runs = []

    def __enter__(self):
        try:
            self.open()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *error):
        if os.environ.get("GPUFLEET_LAB_KEEP"):
            self.inventory()
            print(f"\nKept. Remove it with: python -m lab down {self.name}")
        else:
            self.close()

    def open(self):
        common = self.folder / "common"
        shutil.copytree(FILES.parent / "labgpu", common / "code/labgpu", ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(FILES / "entry", common)
        shutil.copy(FILES / "sign-file", common)
        shutil.copy(packages.shared_library("lab-preload.so", (FILES / "preload.c").read_text()), common / "preload.so")
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.key)
        self.ssh_config.write_text(SSH_CONFIG.format(folder=self.folder))
        with locked("network"):
            podman("network", "create", "--disable-dns", self.name)
        subnet = json.loads(podman("network", "inspect", self.name).stdout)[0]["subnets"][0]
        self.subnet, self.gateway = subnet["subnet"], subnet["gateway"]
        self._addresses = (str(address) for address in list(ipaddress.ip_network(self.subnet).hosts())[9:])
        self.server = Server(self.folder / "www", self.gateway)
        self.server.start()
        self.vars.update(gpufleet_mirror=self.server.url, gpufleet_catalog=self.catalog)
        for version in USUAL_DRIVERS:
            self.driver(version)
        for version in USUAL_TOOLKITS:
            self.cuda(version)

    def close(self):
        for started in self._runs:
            started.kill()
        if self.server:
            self.server.stop()
        for machine in list(self.nodes.values()):
            if not isinstance(machine, Node):
                machine.remove()
        remove_lab(self.name)

    def node(self, name, **options):
        """Start a node and wait until it has booted. Node.__init__ has the options."""
        return self.fleet({name: options})[name]

    def fleet(self, wanted):
        """Start several nodes at once, from {name: options}; return them by name."""
        others = [node for node in self.nodes.values() if isinstance(node, Node)]
        new = {}
        for name, options in wanted.items():
            new[name] = Node(self, name, next(self._addresses), **options)
        self.nodes.update(new)
        for node in new.values():
            (node.folder / "root/etc/hosts").write_text(
                "127.0.0.1 localhost\n" + self._hosts(others + list(new.values()))
            )
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(Node.start, new.values()))
        for node in others:
            node.run("cat >>/etc/hosts", input=self._hosts(new.values()), check=False)
        for node in new.values():
            node.wait_until_booted()
        return new

    @staticmethod
    def _hosts(nodes):
        return "".join(f"{node.address} {node.name}\n" for node in nodes)

    def alias(self, name, node, vars):
        """List a node in the inventory once more, with other variables: cheap for cases that must change nothing."""
        self.nodes[name] = Machine(self, name, node.address, node.port, node.groups, vars)
        return self.nodes[name]

    def unreachable(self, name, **options):
        """Put a host in the inventory whose SSH port, on loopback, is closed."""
        self.nodes[name] = _Unreachable(self, name, **options)
        return self.nodes[name]

    def publish(self, section, version, file, arch=architecture.NAME, **fields):
        """Serve a file and point the catalog's entry at it; return its URL. fields go beside url and sha256."""
        checksum = sha256(file)
        url = f"https://downloads.example.org/{section}/{checksum[:8]}/{file.name}"
        self.server.add(url, file)
        entry = self.catalog.setdefault(section, {}).setdefault(version, {})
        entry.setdefault("files", {})[arch] = {"url": url, "name": file.name, "sha256": checksum, **fields}
        return url

    def driver(self, version, fault=None):
        """Publish a stand-in for this driver release; nvidia.driver() lists the faults."""
        return self.publish("drivers", version, nvidia.driver(version, fault))

    def cuda(self, version):
        return self.publish("cuda", version, nvidia.cuda(version))

    def inventory(self):
        """Write the inventory as it is now, and return its path."""
        hosts, groups = {}, {}
        for name, node in self.nodes.items():
            hosts[name] = {"ansible_host": node.address, "ansible_port": node.port, **node.vars}
            for group in node.groups:
                groups.setdefault(group, {"hosts": {}})["hosts"][name] = None
        connection = {
            "ansible_user": "root",
            "ansible_ssh_args": f"-F {self.ssh_config}",
            "ansible_python_interpreter": "/usr/bin/python3",
            "ansible_ssh_timeout": 120,
        }
        path = self.folder / "inventory.json"
        path.write_text(
            json.dumps({"all": {"vars": connection | self.vars, "hosts": hosts, "children": groups}}, indent=1)
        )
        return path

    def environment(self):
        """The environment in which Ansible finds this clone's collection and settings."""
        return {
            **os.environ,
            "ANSIBLE_CONFIG": str(REPO / "ansible.cfg"),
            "ANSIBLE_COLLECTIONS_PATH": str(REPO / "collections"),
            "ANSIBLE_NOCOLOR": "1",
            # A Run counts changes by the recap, and a failed test needs every task in its log.
            "ANSIBLE_STDOUT_CALLBACK": "default",
        }

    def start_playbook(
        self, playbook="site.yml", vars=None, args=(), limit=None, env=None, program=None, inventory=None
    ):
        """Like playbook(), but return at once: the Run has wait() and kill()."""
        number = len(self._runs) + 1
        if isinstance(playbook, list):
            plays, playbook = playbook, self.folder / f"play-{number}.yml"
            playbook.write_text(json.dumps(plays))
        extra = self.folder / f"vars-{number}.json"
        extra.write_text(json.dumps({"gpufleet_report_dir": str(self.report_dir), **(vars or {})}))
        report_dir = Path((vars or {}).get("gpufleet_report_dir", self.report_dir))
        (report_dir / "fleet.json").unlink(missing_ok=True)
        argv = [
            program or tool("ansible-playbook"),
            playbook,
            "-i",
            inventory or self.inventory(),
            "-e",
            f"@{extra}",
            *args,
        ]
        if limit:
            argv += ["--limit", limit if isinstance(limit, str) else ",".join(limit)]
        self._runs.append(Run(argv, self.folder / f"run-{number}.log", report_dir, self.environment() | (env or {})))
        return self._runs[-1]

    def playbook(self, playbook="site.yml", vars=None, args=(), timeout=1800, **options):
        """Run a playbook (a path from the repository's root, or a list of plays) over SSH, and return its Run."""
        return self.start_playbook(playbook, vars, args, **options).wait(timeout)


class _Unreachable(Machine):
    def __init__(self, lab, name, **options):
        # Bound but not listening: the port is refused, and nobody else can take it.
        self._socket = socket.socket()
        self._socket.bind(("127.0.0.1", 0))
        super().__init__(lab, name, *self._socket.getsockname(), **options)

    def remove(self):
        self._socket.close()
        super().remove()


def remove_lab(name):
    """Remove a lab's containers, network, cgroups and files, whichever process started it."""
    folder = lab_folder(name)
    for control in folder.glob("ssh-*"):
        run("ssh", "-F", "none", "-S", control, "-O", "exit", "lab", check=False)
    containers = [f"{name}-{node.name}" for node in folder.glob("nodes/*")]
    if containers:
        podman("rm", "--force", "--ignore", "--volumes", "--time=0", *containers, check=False)
    with locked("network"):
        podman("network", "rm", "--force", "--time=0", name, check=False)
    for subtree in [*Path("/sys/fs/cgroup").glob(f"*/{name}"), *Path("/sys/fs/cgroup").glob(name)]:
        run("find", subtree, "-depth", "-type", "d", "-delete", check=False)
    shutil.rmtree(folder, ignore_errors=True)
