// Findings with their explanation: by cause for the fleet, and one by one for a node.

const SEVERITIES = ["error", "warning", "info"];
const FINDING_COLUMNS = [
  nodeColumn,
  ...["severity", "id", "message", "fix"].map((key) => column(key[0].toUpperCase() + key.slice(1), ({ finding }) => finding[key])),
  column("Evidence", ({ finding }) => finding.evidence.join("\n")),
];

const casesOf = (shown) => shown.flatMap((node) => node.findings.map((finding) => ({ node, finding })));
const evidenceOf = (finding) => finding.evidence.length > 0 && element("pre", {}, finding.evidence.join("\n"));
const advice = (label, text) => (text ? element("p", {}, element("strong", {}, `${label}: `), text) : null);
const causeOf = (id) => element("p", { class: "quiet" }, kindOf(id).cause, " ", docsLink(id));

// A web server has the report folder, and not the collection's manual beside it.
function docsLink(id) {
  const name = element("code", {}, id);
  if (!fleet.findings_published && location.protocol !== "file:") return name;
  return element("a", { href: `${fleet.findings_url}#${encodeURIComponent(id)}` }, name);
}

function fixOf(finding) {
  const general = kindOf(finding.id).fix;
  return [advice(finding.severity === "info" ? "Next" : "Fix", finding.fix), !finding.fix.includes(general) && advice("In general", general)];
}

function findingBlock(finding) {
  const title = element("p", {}, badge(finding.severity, kindOf(finding.id).title));
  const card = ["pci_address", "serial", "uuid"].map((key) => finding.gpu?.[key]).filter(Boolean);
  const identity = card.length > 0 && advice("GPU", card.map((text) => [element("code", { class: "whole" }, text), " "]));
  return element("div", { class: `case ${finding.severity}` }, title, causeOf(finding.id), finding.message, evidenceOf(finding), identity, fixOf(finding));
}

function drawFindings(shown) {
  show("findings", [...causes(shown), ...notChecked(shown)], "No findings.");
  show("findings-tools", [csvButton("findings", FINDING_COLUMNS, () => casesOf(shown))]);
}

function drawSkipped() {
  const item = ({ file, id, reason }) => element("li", {}, `${file}: ${reason}`, causeOf(id), advice("Fix", kindOf(id).fix));
  byId("skipped").hidden = !fleet.skipped.length;
  byId("skipped").lastChild.append(...fleet.skipped.map(item));
}

function causes(shown) {
  const cases = casesOf(shown);
  const rank = ([, [{ finding }]]) => SEVERITIES.indexOf(finding.severity);
  const groups = largestFirst(grouped(cases, ({ finding }) => `${finding.severity} ${finding.id}`));
  return groups.sort((a, b) => rank(a) - rank(b)).map(([, alike], index) => {
    const { id, severity } = alike[0].finding;
    const wordings = largestFirst(grouped(alike, ({ finding }) => JSON.stringify([finding.message, finding.fix, finding.evidence])));
    const body = () => [causeOf(id), list("cases", wordings, 3, ([, same]) => wording(same))];
    return folded(badge(severity, kindOf(id).title), alike, body, index === 0 && severity !== "info");
  });
}

function wording(same) {
  const { finding } = same[0];
  const names = list("names", same, 12, ({ node }) => nodeLink(node));
  return element("div", { class: `case ${finding.severity}` }, names, finding.message, evidenceOf(finding), fixOf(finding));
}

function notChecked(shown) {
  const cases = shown.flatMap((node) => Object.entries(node.unchecked).map(([what, why]) => ({ node, what, why })));
  return largestFirst(grouped(cases, ({ what }) => what)).map(([what, alike]) => {
    const reason = ([why, same]) => element("div", { class: "case unknown" }, list("names", same, 12, ({ node }) => nodeLink(node)), why);
    const body = () => list("cases", grouped(alike, ({ why }) => why), 3, reason);
    return folded(badge("unknown", `? Not checked: ${what}`), alike, body, false);
  });
}

function folded(title, cases, body, open) {
  const count = element("span", { class: "count quiet" }, counted(new Set(cases.map(({ node }) => node)).size, "node"));
  const details = element("details", {}, element("summary", {}, count, title), element("div", { class: "explanation" }, body()));
  details.open = open;
  return details;
}
