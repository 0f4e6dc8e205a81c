# Copyright (c) gpufleet maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Has one node build what many need, keeps the product on the controller, and hands it to the others."""

import time
from typing import Any

from ansible.utils.display import Display

from ..module_utils.builds.order import Order
from ..module_utils.core.findings import Problem
from ..module_utils.core.versions import version_key
from ..plugin_utils.core import lock
from ..plugin_utils.core.action import Result
from ..plugin_utils.core.barrier import Barrier
from ..plugin_utils.sources import products
from ..plugin_utils.sources.build_locks import BuildLocks
from ..plugin_utils.sources.delivery import SourceAction


class ActionModule(SourceAction):
    OPTIONS = {
        "step": {"type": "str", "required": True, "choices": ["ask", "choose", "check", "make", "take"]},
        "orders": {"type": "list", "elements": "dict", "required": True},
        "rehearsal": {"type": "bool", "default": False},
        "downloads": {"type": "list", "elements": "dict", "default": []},
        "images": {"type": "list", "elements": "dict", "default": []},
    }

    def perform(self, options: dict[str, Any]) -> Result:
        self.options, self.node = options, self.variables["inventory_hostname"]
        orders = [order for order in options["orders"] if order["missing"]]
        self.locks = BuildLocks(lock.path_of(self.wanted, self.variables.get("inventory_dir")))
        for order in orders:
            self.locks.attach(order)
        return dict(getattr(self, f"_{options['step']}")(orders))

    def _barrier(self, order: Order, *more: str) -> Barrier:
        return Barrier("build", order["name"], self.options["rehearsal"], *more)

    def _is_built(self, order: Order) -> bool:
        return any(products.find(item, self.wanted) for item in (order, order.get("needed_by")) if item)

    def _ask(self, orders: list[Order]) -> Result:
        memory = self.observed("gpu_node").get("memory_mib") or 0
        for order in orders:
            built = self._is_built(order)
            if not built and self.wanted["gpufleet_bundle"] and products.needs_network(order):
                raise products.not_built(order)
            needs = {key: order.get(key) for key in ("capabilities", "glibc", "begun")}
            self._barrier(order).sign(self.node, dict(needs, memory=memory, built=built))
        return {"changed": False}

    def _builder(self, order: Order) -> str | None:
        """The node that has begun the build, else the one with the most memory."""
        entries, batch = self._barrier(order).entries(), set(self.variables["ansible_play_batch"])
        # Under `serial`, the nodes of earlier batches have signed too, and are gone.
        asking = {node: entry for node, entry in entries.items() if node in batch and not entry["built"]}
        return max(asking, key=lambda node: (asking[node]["begun"], asking[node]["memory"]), default=None)

    def _choose(self, orders: list[Order]) -> Result:
        mine = {order["name"]: self._for_all(order) for order in orders if self._builder(order) == self.node}
        return {
            "changed": False,
            "orders": list(mine.values()),
            "packages": sorted({name for order in mine.values() for name in order["packages"]}),
            "files": [artifact for order in mine.values() for artifact in order["files"].values()],
        }

    def _for_all(self, order: Order) -> Order:
        """One wheel must serve every GPU and every glibc in the run."""
        if order["kind"] != "wheel":
            return order
        entries = self._barrier(order).entries().values()
        capabilities = sorted({item for entry in entries for item in entry["capabilities"]}, key=version_key)
        return {**order, "capabilities": capabilities, "glibc": min((e["glibc"] for e in entries), key=version_key)}

    def _check(self, orders: list[Order]) -> Result:
        images = []
        for order in orders:
            if order["kind"] == "wheel":
                result = self._job(order=order, state="possible")
                images.append({"reference": order["inputs"]["image"], "engine": result["engine"]})
            self._barrier(order, "possible").sign(self.node, {})
        return {"changed": False, "images": images}

    def _make(self, orders: list[Order]) -> Result:
        paths = {item["item"]["name"]: item["path"] for item in self.options["downloads"]}
        images = {item["item"]["reference"]: item["reference"] for item in self.options["images"]}
        for order in orders:
            order["paths"] = {role: paths[artifact["name"]] for role, artifact in order["files"].items()}
            if order["kind"] == "wheel":
                order["options"]["image"] = images[order["inputs"]["image"]]
            if order.get("needs"):
                order["paths"]["wheel"] = self._deliver(order["needs"])["path"]
            manifest = self._build(order)
            self.locks.keep(order, manifest)
            self.locks.attach(order)
            # What an earlier run left building may cover fewer GPUs, and another node may have locked first.
            if not products.serves(manifest, order):
                self._build(order)
        return {"changed": bool(orders), "built": [order["name"] for order in orders]}

    def _build(self, order: Order) -> dict[str, Any]:
        prefixes = ["tensorflow_wheel"] * (order["component"] in ("tensorflow", "horovod")) + ["gpufleet"]
        mirrors = {
            name: next(filter(None, (self.wanted[f"{prefix}_{name}"] for prefix in prefixes)), None)
            for name in ("conda_mirror", "pip_mirror")
        }
        deadline = time.monotonic() + 60 * self.wanted["build_once_timeout_minutes"]
        result = self._job(order=order, state="started", **mirrors)
        while "progress" in result:
            Display().display(f"[{self._task.delegate_to or self.node}] {order['name']}: {result['progress']}")
            if time.monotonic() > deadline:
                raise Problem("build-still-running", f"{order['name']} is still building.", [result["progress"]])
            result = self._job(order=order, state="watched", wait=60)
        products.store(result["manifest"], self.wanted, lambda path: self._connection.fetch_file(result["path"], path))
        self._job(order=order, state="absent")
        return dict(result["manifest"])

    def _take(self, orders: list[Order]) -> Result:
        changed, findings = False, []
        for order in orders:
            if self.options["rehearsal"]:
                if not self._is_built(order) and not self._barrier(order, "possible").entries():
                    raise self._failed_elsewhere(order)
            elif self._task.check_mode:
                changed = True
            elif order["kind"] != "wheel":
                delivered = self._deliver(order)
                changed |= delivered["changed"]
                findings += delivered.get("findings", [])
            elif not self._is_built(order):
                raise self._failed_elsewhere(order)
            if not self.options["rehearsal"] and not self._task.check_mode:
                product = products.find(order, self.wanted)
                findings += self.locks.keep(order, product.manifest) if product else []
        return {"changed": changed, "findings": findings}

    def _deliver(self, order: Order) -> Result:
        product = products.find(order, self.wanted)
        if not product:
            raise self._failed_elsewhere(order)
        place = {"component": order["component"], "manifest": product.manifest, "prefix": order["prefix"]}
        return checked(self.offering("built_product", (), lambda _name: product.path, **place))

    def _failed_elsewhere(self, order: Order) -> Problem:
        builder = self._builder(order) or "another node"
        return Problem("build-failed-elsewhere", f"{order['name']} was to be built through {builder}, which failed.")

    def _job(self, **arguments: Any) -> Result:
        return checked(self.with_sources("build_job", **arguments))


def checked(result: Result) -> Result:
    if not result.get("failed"):
        return result
    if result.get("findings"):
        first = result["findings"][0]
        raise Problem(first["id"], first["message"], first["evidence"], first["fix"])
    said = "\n".join(str(result.get(key) or "") for key in ("msg", "module_stderr"))
    raise Problem("task-failed", "A step of a build failed.", said.splitlines())
