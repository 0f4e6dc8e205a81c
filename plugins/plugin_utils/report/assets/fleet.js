// The fleet's view. Every section shows the nodes that pass the filters.

const statusRank = (node) => STATUSES.indexOf(node.status) + (node.left_inventory ? STATUSES.length : 0);
const worstFirst = (shown) => [...shown].sort((a, b) => statusRank(a) - statusRank(b));
const proofCounts = (node) => grouped(node.proofs, (proof) => proof.status).map(([status, all]) => [status, `${all.length} ${status}`]);

const NODE_COLUMNS = [
  column("Node", (node) => node.name, { draw: nodeLink }),
  column("Status", (node) => node.status, { draw: (node) => [badge(node.status), tags(node)], order: statusRank }),
  csvColumn("Marks", (node) => marksOf(node).join(", ")),
  column("GPUs", (node) => node.gpus.length),
  column("Model", (node) => (node.gpus.length ? modelOf([node]) : null)),
  versionColumn("driver"),
  versionColumn("cuda"),
  csvColumn("Kernel", (node) => node.versions.kernel),
  csvColumn("System", (node) => node.versions.os),
  column("Proofs", (node) => proofCounts(node).map(([, text]) => text).join(", "), {
    draw: (node) => (node.proofs.length ? proofCounts(node).map(([status, text]) => [badge(status, text), " "]) : null),
  }),
  column("Run", runText),
  timeColumn("Facts read", (node) => node.facts_time, "never"),
  timeColumn("Proved", (node) => node.proved?.time, "never"),
  csvColumn("Groups", (node) => node.groups.join(" ")),
  csvColumn("Findings", (node) => node.findings.map(({ id }) => id).join(" ")),
];

function versionColumn(part) {
  const draw = (node) => {
    const [found, planned] = [node.versions[part], node.plan[part]?.version];
    return planned && planned !== found ? [found ?? "none", quiet(` →\u00a0${planned}`)] : found;
  };
  return column(PARTS[part], (node) => node.versions[part], { draw });
}

function drawFleet() {
  const focused = document.activeElement?.id;
  const passing = selection();
  const shown = passing();
  const current = counting(shown);
  drawFilters(passing, shown);
  drawLimit(shown);
  drawRollout(passing("step"));
  drawMap(shown);
  drawFindings(current);
  drawVersions(current);
  drawChanges(current);
  drawRates(current);
  show("nodes", shown.length ? [table("nodes", NODE_COLUMNS, worstFirst(shown))] : [], "No nodes.");
  drawGpus(current);
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

function drawHeadline() {
  const current = nodes.filter((node) => !node.left_inventory);
  const gpus = current.reduce((sum, node) => sum + node.gpus.length, 0);
  const oldest = current.map((node) => node.facts_time).filter(Boolean).sort()[0];
  const departed = current.length < nodes.length ? `; ${nodes.length - current.length} more left the inventory` : "";
  byId("headline").append(`${counted(current.length, "node")}, ${counted(gpus, "GPU")}${departed}. Written `, age(fleet.time));
  if (oldest) byId("headline").append("; oldest facts ", age(oldest));
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}

function start() {
  drawHeadline();
  drawSkipped();
  startFilters();
  byId("legend").append(...Object.entries(GPU_STATES).map(([state, text]) => element("span", {}, cell(state), " ", text)));
  byId("theme").onclick = switchTheme;
  byId("map").onkeydown = moveInMap;
  byId("node").oncancel = closeNode;
  // A browser may close a dialog with no cancel event.
  byId("node").onclose = () => byId("node").open || closeNode();
  window.onpopstate = followAddress;
  setInterval(() => document.querySelectorAll("time").forEach(showAge), 60000);
  setInterval(followRollout, RELOAD_SECONDS * 1000);
  drawFleet();
  drawNode();
}

start();
