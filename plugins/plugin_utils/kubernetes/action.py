# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the actions that talk to a cluster share. Their tasks are delegated to `groups | kubectl_host`."""

import functools
from collections.abc import Sequence
from pathlib import Path

import yaml
from ansible.errors import AnsibleConnectionFailure

from ...module_utils.components.kubernetes import kubectl
from ...module_utils.core import commands
from ...module_utils.core.findings import Problem
from ..core.action import Action
from ..core.node import FACTS, Node
from .client import Kubectl
from .topology import node_name


class ClusterAction(Action):
    @functools.cached_property
    def kubectl(self) -> Kubectl:
        """With gpufleet_kubeconfig, kubectl runs on the controller and the delegate is never contacted."""
        kubeconfig = self.resolve(self.variables.get("gpufleet_kubeconfig"))
        if kubeconfig:
            runner = functools.partial(kubectl.call, usable_kubeconfig(kubeconfig))
            return Kubectl(runner, f"of {kubeconfig}", self._task.check_mode)
        return Kubectl(self._on_control_plane, f"on {self._delegate}", self._task.check_mode)

    @functools.cached_property
    def node(self) -> Node:
        facts = self.fact(FACTS)
        node = Node.from_facts(self.variables["inventory_hostname"], facts, tuple(self.variables["group_names"]))
        return node.ignoring(self.plan.get("settings"))

    @property
    def node_name(self) -> str:
        return node_name(self.node, self.plan["settings"])

    @property
    def _delegate(self) -> str:
        return str(self._task.delegate_to or self.variables["inventory_hostname"])

    def _on_control_plane(self, arguments: Sequence[str], stdin: str | None, timeout: float) -> commands.Result:
        message = f"The control plane {self._delegate} cannot be reached."
        try:
            result = self.module("gpufleet.stack.kubectl", arguments=list(arguments), stdin=stdin, timeout=int(timeout))
        except AnsibleConnectionFailure as error:
            # Left to Ansible, this would count the node itself as unreachable.
            raise Problem("kubernetes-api-unreachable", message, str(error).splitlines()) from None
        if "status" not in result:
            raise Problem("kubernetes-api-unreachable", message, str(result.get("msg")).splitlines())
        status = result["status"]
        return commands.Result(["kubectl"], status, result["stdout"], result["stderr"], status == commands.TIMED_OUT)


def usable_kubeconfig(name: str) -> str:
    """kubectl answers an empty file by trying localhost:8080, which explains nothing. The file's text stays unsaid."""
    path = Path(name.strip()).expanduser().absolute()
    try:
        content = yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise Problem("kubernetes-access", f"gpufleet_kubeconfig: {path} cannot be read.", [str(error)]) from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise Problem("kubernetes-access", f"gpufleet_kubeconfig: {path} is not valid YAML{where}.") from None
    if not isinstance(content, dict) or not content.get("clusters") or not content.get("current-context"):
        raise Problem("kubernetes-access", f"gpufleet_kubeconfig: {path} names no cluster or no current-context.")
    return str(path)
