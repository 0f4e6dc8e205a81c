// What differs from each node's previous run.

function changeText({ what, subject, before, after }) {
  if (what === "finding") return `${!before ? "New" : !after ? "Gone" : "Severity"}: ${kindOf(subject).title}`;
  if (what === "gpu") return `GPU ${subject} ${!before ? "came" : !after ? "went" : "was replaced"}`;
  if (what === "vbios") return `VBIOS of ${subject}`;
  return what === "status" ? "Status" : (PARTS[subject] ?? `Driver ${subject}`);
}

function sideColumn(title, side) {
  const draw = (change) => change[side] && (["status", "finding"].includes(change.what) ? badge(change[side]) : change[side]);
  return column(title, (change) => change[side], { draw });
}

const CHANGE_COLUMNS = [column("What", changeText), sideColumn("Before", "before"), sideColumn("Now", "after")];
const changesOf = (node) => (node.changes?.items ?? []).map((change) => ({ ...change, node }));

function drawChanges(shown) {
  const changes = worstFirst(shown).flatMap(changesOf);
  const columns = [nodeColumn, ...CHANGE_COLUMNS, timeColumn("Previous run", ({ node }) => node.changes.time)];
  byId("changes").parentNode.hidden = !shown.some((node) => node.changes);
  show("changes", changes.length ? [table("changes", columns, changes, 10)] : [], "Nothing has changed.");
}

function changeBlocks(node) {
  if (!node.changes) return [];
  const changes = changesOf(node);
  const since = element("p", { class: "quiet" }, changes.length ? "Since " : "None since ", node.changes.purpose, ", ", age(node.changes.time), ".");
  return changes.length ? [since, table("node-changes", CHANGE_COLUMNS, changes)] : [since];
}
