// One node in a dialog.

const PLAN_PARTS = { driver: "Driver", cuda: "CUDA", kernel: "Kernel", fabric_manager: "Fabric Manager" };
const PROOF_FIELDS = ["name", "subject", "status", "detail", "pci_address"];

function openNode(node) {
  remember({ node: node.name });
  drawNode();
}

function closeNode() {
  remember(Object.fromEntries([...view.keys()].filter(isOfTheDialog).map((key) => [key, null])));
  drawNode();
}

function drawNode() {
  const dialog = byId("node");
  if (!view.has("node")) return dialog.close();
  const node = nodeNamed.get(view.get("node"));
  const title = element("h2", { id: "node-name" }, view.get("node"), node && [" ", badge(node.status), tags(node)]);
  const heading = element("div", { class: "heading" }, title, action("Close", closeNode, ""));
  dialog.replaceChildren(heading, ...(node ? nodeSections(node) : [quiet("This report has no such node.")]));
  if (!dialog.open) dialog.showModal();
}

function nodeSections(node) {
  const unchecked = Object.entries(node.unchecked);
  const reasons = [column("What", ([what]) => what), column("Why", ([, why]) => why)];
  const ages = [
    [`${runText(node)}, `, age(node.time), ". "],
    node.facts_time ? ["Facts read ", age(node.facts_time), ". "] : "Its facts were never read. ",
    node.proved && ["Last proved ", age(node.proved.time), ` with driver ${node.proved.driver}. `],
    node.left_inventory && ["Missed in the inventory ", age(node.left_inventory), ". "],
    stepOf.has(node.name) && `In the latest rollout: ${stepOf.get(node.name)}.`,
  ];
  return [
    element("p", { class: "quiet" }, ages),
    element("p", { class: "quiet" }, [node.versions.os, node.versions.kernel, ...node.groups].filter(Boolean).join(" · ")),
    section("Findings", node.findings.map(findingBlock), "None."),
    section("Changes", changeBlocks(node)),
    section("Not checked", unchecked.length ? [table("node-unchecked", reasons, unchecked)] : []),
    section("GPUs", gpuBlocks(node), "None known."),
    section("Each card's history", historyBlocks(node)),
    section("Plan", planBlocks(node), "No plan was made."),
    section("Proofs", node.proofs.length ? [proofTable(node)] : [], "None: this run did not test the GPUs."),
  ];
}

function section(title, blocks, otherwise) {
  if (!blocks.length && !otherwise) return "";
  return element("section", {}, element("h3", {}, title), blocks.length ? blocks : quiet(otherwise));
}

function planBlocks(node) {
  const parts = Object.keys(PLAN_PARTS).filter((part) => node.plan[part]);
  if (!parts.length && !node.plan.changes.length) return [];
  const planned = (part) => ["version", "release", "flavor", "method", "compiler"].map((key) => node.plan[part][key]).filter(Boolean).join(", ");
  const columns = [
    column("Part", (part) => PLAN_PARTS[part]),
    column("Found", (part) => node.versions[part]),
    column("Planned", planned),
    column("Why", (part) => node.plan[part].reason),
  ];
  const rows = table("node-plan", columns, parts);
  const forecast = node.check_mode || ["doctor", "verify"].includes(node.purpose);
  const changes = element("ul", {}, node.plan.changes.map((change) => element("li", {}, change)));
  const label = element("p", { class: "quiet" }, forecast ? "Applying this plan would:" : "This run set out to:");
  return node.plan.changes.length ? [rows, label, changes] : [rows];
}

function proofTable(node) {
  const figures = (proof) => Object.entries(proof).filter(([key]) => !PROOF_FIELDS.includes(key)).map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join(", ");
  const columns = [
    column("Result", ({ status }) => status, { draw: ({ status }) => badge(status) }),
    column("Proof", ({ name }) => name),
    codeColumn("On", ({ subject }) => subject),
    column("Detail", ({ detail }) => detail, { draw: (proof) => (proof.detail || figures(proof) ? [proof.detail, " ", quiet(figures(proof))] : null) }),
    csvColumn("Figures", figures),
  ];
  return table("node-proofs", columns, node.proofs);
}
