// The latest upgrade: its progress while it runs, and its outcome afterwards.

const rollout = JSON.parse(byId("rollout-data").textContent);
const stepOf = new Map(rollout?.nodes.map(({ name, step }) => [name, step]));
const RELOAD_SECONDS = 30;
// In the order of the bar. Any other step ended without the new driver.
const STEP_TONES = new Map([["failed", "failed"], ["stuck", "failed"], ["lost", "failed"], ["upgraded", "passed"], ["swapping", "busy"], ["draining", "busy"], ["waiting", "unknown"]]);
const toneOf = (step) => STEP_TONES.get(step) ?? "warning";
const stepRank = (step) => ["failed", "warning", "busy", "passed", "unknown"].indexOf(toneOf(step));
const yesOrNo = (title, key) => column(title, (place) => (place[key] ? "yes" : "no"), { draw: (place) => (place[key] ? "yes" : null) });

const ROLLOUT_COLUMNS = [
  column("Node", ({ name }) => name, { draw: ({ name }) => (nodeNamed.has(name) ? nodeLink(nodeNamed.get(name)) : name) }),
  column("Step", ({ step }) => step, { draw: ({ step }) => badge(toneOf(step), step) }),
  column("To driver", ({ driver }) => driver),
  yesOrNo("Canary", "canary"),
  yesOrNo("Out of service", "out_of_service"),
];

function drawRollout(ofAnyStep) {
  byId("rollout").parentNode.hidden = !rollout;
  if (!rollout) return;
  const names = new Set(ofAnyStep.map(({ name }) => name));
  const places = rollout.nodes.filter(({ name }) => names.has(name) || names.size === nodes.length).sort((a, b) => stepRank(a.step) - stepRank(b.step));
  const steps = grouped(places, ({ step }) => step);
  const segment = ([step, own]) => {
    const made = element("i", { class: toneOf(step) });
    made.style.flexGrow = own.length;
    return made;
  };
  const stepButton = ([step, own]) => {
    const chosen = view.get("step") === step;
    const button = action(badge(toneOf(step), `${own.length} ${step}`), () => choose({ step: chosen ? null : step }), "small");
    return Object.assign(button, { id: `step-${step.replaceAll(" ", "-")}`, ariaPressed: chosen });
  };
  const listed = places.filter(({ step }) => !view.get("step") || step === view.get("step"));
  const details = element("details", {}, element("summary", {}, "Each node"), table("rollout", ROLLOUT_COLUMNS, listed, 20));
  details.open = byId("rollout").querySelector("details")?.open ?? view.has("sort.rollout");
  const buttons = element("p", { class: "buttons" }, steps.map(stepButton), rollout.state === "running" && followButton());
  show("rollout", [rolloutLine(), element("div", { class: "bar" }, steps.map(segment)), buttons, details]);
}

function rolloutLine() {
  const count = (key) => rollout.nodes.filter((place) => place[key]).length.toLocaleString("en");
  const running = rollout.state === "running";
  const tone = rollout.halted || rollout.state === "cut short" ? "failed" : running ? "busy" : "unknown";
  return element(
    "p",
    {},
    badge(tone, rollout.halted ? `halted, ${rollout.state}` : rollout.state),
    ` ${count("done")} of ${counted(rollout.nodes.length, "node")} done, ${count("out_of_service")} out of service, batch of ${rollout.batch}. `,
    quiet(["Began ", age(rollout.started), rollout.state === "ended" ? "; ended " : "; last news ", age(rollout.time), "."]),
    running && quiet(" Its nodes count as failed until the run reports its end."),
  );
}

function followButton() {
  const button = action(`Reload every ${RELOAD_SECONDS} s`, () => choose(toggled("follow", "1")), "small");
  return Object.assign(button, { id: "follow", ariaPressed: view.has("follow") });
}

function followRollout() {
  if (rollout?.state === "running" && view.has("follow") && !byId("node").open) location.reload();
}
