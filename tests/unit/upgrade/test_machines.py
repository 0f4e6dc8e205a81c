"""The rollout, the node's turn and its record together, under jobs, faults, kills and second controllers."""

from dataclasses import dataclass, field

from ansible_collections.gpufleet.stack.plugins.module_utils.upgrade import state
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.rollout import order, turn
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.rollout.order import Verdict
from ansible_collections.gpufleet.stack.plugins.plugin_utils.workflows.rollout.turn import Ending, Outcome, Step, Wishes
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

NAMES = ("a0", "a1", "a2", "b3", "b4")
ANY = st.sampled_from(NAMES)


@dataclass
class Node:
    """What a real node does when a step is run on it."""

    record: dict = field(default_factory=lambda: {"format": 1, "owner": None, "phase": None})
    driver: str = "old"
    in_service: bool = True
    job: bool = False
    bad_card: bool = False
    killed: int = 0

    def do(self, step, kill, fails):
        if step is Step.DRAIN:
            self.in_service = False
            self.killed, self.job = self.killed + (self.job and kill), self.job and not kill
            return Ending.JOBS if self.job else Ending.WELL
        if step in (Step.SWAP, Step.ROLL_BACK):
            assert not self.job and not self.in_service, "a driver was replaced under a job"
            self.driver = "broken" if fails else "new" if step is Step.SWAP else "old"
        if step is Step.RETURN:
            assert self.driver != "broken", "a node was returned with a driver that had failed"
            self.in_service = not fails
        return Ending.FAILED if fails or (step is Step.PROVE and self.bad_card) else Ending.WELL


class Run:
    """The glue that the playbook and its actions are. Like Ansible, it works on no more nodes than it has forks."""

    def __init__(self, name, nodes, batch, forks=5, abort=False, keep=False, kill=False, take_over=False):
        self.owner = {"id": name, "controller": "ops", "lease": 600}
        self.nodes, self.forks, self.kill = nodes, forks, kill
        self.wishes, self.turns, self.phases = Wishes(abort, keep, needs_proof=True), {}, {}
        places = {}
        for key, node in nodes.items():
            holder, phase = node.record["owner"], node.record["phase"]
            wanted = phase or (node.driver == "old" and not abort)
            if wanted and self.note(key, "claimed", take_over and holder and holder["id"]):
                places[key], self.phases[key] = order.place_for(key[0], not node.job, False, phase, not abort), phase
            elif phase:
                places[key] = order.Place("", False, status=order.DONE, out_of_service=True)
        self.rollout = order.arrange(places, batch, 0)

    def note(self, name, step, take_from=None):
        return "phase" in state.stepped(self.nodes[name].record, self.owner, step, {}, take_from, 0)

    def at_work(self):
        return [name for name, place in self.rollout.places.items() if place.status != order.DONE][: self.forks]

    def advance(self, name, fails=False, timed_out=True):
        node, rollout, before = self.nodes[name], self.rollout, self.turns.get(name)
        if not self.note(name, "renewed"):
            return rollout.lose([name])
        if not before:
            rollout.saw(name, not node.job, 0)
            verdict = rollout.may_drain(name)
            if verdict is Verdict.GO:
                return self.go(name, turn.begin(self.phases[name], self.wishes))
            return verdict is Verdict.WAIT or rollout.finish(name, Outcome.NOT_BEGUN, True)
        if before.next is Step.ASK:
            ending = {Verdict.GO: Ending.WELL, Verdict.HALTED: Ending.CALLED_OFF}.get(rollout.may_swap(name))
        else:
            ending = node.do(before.next, self.kill and timed_out, fails)
        if ending is Ending.JOBS and rollout.must_give_way(name, 100):
            ending = Ending.CALLED_OFF
        if ending is None or (ending is Ending.JOBS and not timed_out):
            return None
        if turn.is_a_failure(before, ending):
            rollout.fail(name)
        return self.go(name, turn.after(before, ending, self.wishes))

    def go(self, name, now):
        assert self.note(name, now.phase or "finished")
        assert not (now.next is Step.SWAP and not now.touched and self.rollout.halted), "a swap began after a halt"
        self.turns[name] = now
        if now.next is Step.END:
            del self.turns[name]
            self.phases[name] = now.phase
            self.rollout.finish(name, now.outcome, not now.phase)

    def finish(self):
        for _round in range(200):
            for name in self.at_work():
                self.advance(name)
        assert not self.at_work(), "the nodes wait for each other"
        for name in self.nodes:
            self.note(name, "released")


class Fleet(RuleBasedStateMachine):
    @initialize(batch=st.integers(1, 3), bad=st.sets(ANY, max_size=1), busy=st.sets(ANY), abort=st.booleans())
    def begin(self, batch, bad, busy, abort):
        self.nodes = {name: Node(bad_card=name in bad, job=name in busy) for name in NAMES}
        self.batch, self.ends_with_abort, self.consented, self.count = batch, abort, False, 0
        self.runs = [Run("first", self.nodes, batch)]

    @rule(forks=st.integers(1, 5), wishes=st.sets(st.sampled_from(["abort", "keep", "kill", "take_over"])))
    def another_controller(self, forks, wishes):
        self.count, self.consented = self.count + 1, self.consented or "kill" in wishes
        self.runs.append(Run(str(self.count), self.nodes, self.batch, forks, **dict.fromkeys(wishes, True)))

    @rule(which=st.integers(0, 3))
    def controller_is_killed_and_its_leases_lapse(self, which):
        for run in self.runs[which : which + 1]:
            self.runs.remove(run)
            for node in self.nodes.values():
                if node.record["owner"] and node.record["owner"]["id"] == run.owner["id"]:
                    node.record["owner"]["expires"] = -1

    @rule(name=ANY)
    def job_starts_or_ends(self, name):
        node = self.nodes[name]
        node.job = not node.job and node.in_service

    @rule(moves=st.lists(st.tuples(st.integers(0, 11), st.integers(0, 7), st.booleans()), min_size=4, max_size=12))
    def steps_are_taken(self, moves):
        for which, luck, timed_out in moves:
            at_work = [(run, name) for run in self.runs for name in run.at_work()]
            if at_work:
                run, name = at_work[which % len(at_work)]
                run.advance(name, luck == 7, timed_out)
                self.the_batch_holds()

    @rule(which=st.integers(0, 3))
    def a_run_ends(self, which):
        for run in self.runs[which : which + 1]:
            run.finish()
            self.runs.remove(run)

    @invariant()
    def the_batch_holds(self):
        """Runs that overlap each keep their own count."""
        out = {name for name, node in self.nodes.items() if not node.in_service}
        assert all(self.nodes[name].record["phase"] for name in out), (
            "a node is drained, and its record does not say so"
        )
        self.most_runs = max(getattr(self, "most_runs", 1), len(self.runs))
        assert len(out) <= self.batch or self.most_runs > 1

    @invariant()
    def nothing_is_killed_without_consent(self):
        assert self.consented or not any(node.killed for node in self.nodes.values())

    def teardown(self):
        for node in getattr(self, "nodes", {}).values():
            node.job = False
        # A run that meets a rollback finishes it and halts, so it may take a second.
        for name in ("next", "last") if hasattr(self, "nodes") else ():
            run = Run(name, self.nodes, self.batch, abort=self.ends_with_abort, take_over=True)
            run.finish()
        for name, node in getattr(self, "nodes", {}).items():
            assert node.in_service and node.record["phase"] is None and node.driver in ("old", "new")
            if node.driver == "old" and not self.ends_with_abort:
                assert node.bad_card and run.rollout.places[name].outcome == Outcome.SET_ASIDE


TestFleet = Fleet.TestCase
TestFleet.settings = settings(max_examples=300, stateful_step_count=25, derandomize=True, deadline=None)
