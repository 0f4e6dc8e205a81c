// The fleet's view. Every section shows the nodes that pass the filters.

const STATUSES = Object.keys(fleet.counts);
const SEVERITIES = ["error", "warning", "info"];
const DENSE_FROM = 100;
const MAX_MISSING_CELLS = 16;
const SPREADS = {
  Driver: (node) => [node.versions.driver],
  CUDA: (node) => [node.versions.cuda],
  Kernel: (node) => [node.versions.kernel],
  System: (node) => [node.versions.os],
  VBIOS: (node) => [...new Set(node.gpus.map((gpu) => gpu.vbios))],
};

const byName = new Intl.Collator("en", { numeric: true }).compare;
const nodes = Object.entries(fleet.nodes).map(prepared).sort((a, b) => byName(a.name, b.name));
const filter = { statuses: new Set(), version: null };

function prepared([name, node]) {
  // A node with no driver knows its GPUs by another name than its peers, so the PCI id is what groups them.
  const kind = [...new Set(node.gpus.map((gpu) => gpu.pci_id))].filter(Boolean).sort().join();
  const words = [
    name,
    node.status,
    node.groups,
    Object.values(node.versions),
    node.gpus.map((gpu) => [gpu.name, gpu.uuid, gpu.vbios, gpu.pci_address]),
    node.findings.map((finding) => [finding.id, kindOf(finding.id).title, finding.message, finding.evidence]),
    Object.keys(node.unchecked).map((what) => `not checked ${what}`),
  ];
  return { ...node, name, kind, text: words.flat(2).join(" ").toLowerCase() };
}

function modelOf(peers) {
  const names = peers.map((node) => [...new Set(node.gpus.map((gpu) => gpu.name ?? gpu.pci_id))].join(" + "));
  return largestFirst(grouped(names, (name) => name))[0][0] || "No GPU known";
}

function selected() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const group = byId("group").value;
  return nodes.filter(
    (node) =>
      (!filter.statuses.size || filter.statuses.has(node.status)) &&
      (!group || node.groups.includes(group)) &&
      (!filter.version || filter.version.test(node)) &&
      words.every((word) => node.text.includes(word)),
  );
}

function draw() {
  const shown = selected();
  const kinds = largestFirst(grouped(shown, (node) => node.kind)).map(([, peers]) => peers);
  byId("selection").hidden = shown.length === nodes.length;
  byId("shown").textContent = `${shown.length} of ${counted(nodes.length, "node")}${filter.version?.text ?? ""}`;
  for (const button of byId("statuses").children) button.ariaPressed = filter.statuses.has(button.value);
  const dense = shown.length >= DENSE_FROM;
  byId("map").classList.toggle("dense", dense);
  show("map", kinds.map((peers) => mapOf(peers, dense)), "No nodes.");
  byId("map").querySelector(".tile")?.setAttribute("tabindex", 0);
  show("findings", [...causes(shown), ...notChecked(shown)], "No findings.");
  show("versions", kinds.map(spreadOf).filter(Boolean), "No versions are known.");
  drawRates(shown);
  show("nodes", shown.length ? [nodeTable(shown)] : [], "No nodes.");
}

function show(id, blocks, otherwise) {
  byId(id).replaceChildren(...(blocks.length ? blocks : [quiet(otherwise)]));
}

function mapOf(peers, dense) {
  const heading = element("h3", {}, modelOf(peers), " ", quiet(counted(peers.length, "node")));
  return element("div", {}, heading, element("div", { class: "tiles" }, peers.map((node) => tile(node, dense))));
}

function tile(node, dense) {
  const label = `${node.name}: ${node.status}, ${counted(node.gpus.length, "GPU")}`;
  const states = [...node.gpus.map((gpu) => gpu.state), ...Array(Math.min(node.missing_gpus, MAX_MISSING_CELLS)).fill("missing")];
  const made = action(null, () => openNode(node), `tile ${node.status}`);
  Object.assign(made, { title: label, ariaLabel: label, tabIndex: -1 });
  if (dense) {
    made.style.backgroundImage = stripes(states);
  } else {
    made.append(element("span", { class: "name" }, badge(node.status, ""), node.name));
    made.append(element("span", { class: "cells" }, states.map(cell)));
  }
  return made;
}

// A large fleet's GPUs are stripes in their node's background, which draws several times faster than an element each.
function stripes(states) {
  const edge = (index) => `${(100 * index) / states.length}%`;
  const stops = states.map((state, index) => `var(--gpu-${state}) ${edge(index)} ${edge(index + 1)}`);
  return states.length ? `linear-gradient(90deg, ${stops.join()})` : "none";
}

// The map is one stop for the Tab key; the arrow keys move within it.
function moveInMap(event) {
  const tiles = [...byId("map").querySelectorAll(".tile")];
  const here = event.target;
  const index = tiles.indexOf(here);
  const nearest = (others) => {
    const rowTop = others.find((other) => other.offsetTop !== here.offsetTop)?.offsetTop;
    const distance = (other) => Math.abs(other.offsetLeft - here.offsetLeft);
    return others.filter((other) => other.offsetTop === rowTop).sort((a, b) => distance(a) - distance(b))[0];
  };
  const target = {
    ArrowLeft: () => tiles[index - 1],
    ArrowRight: () => tiles[index + 1],
    ArrowUp: () => nearest(tiles.slice(0, index).reverse()),
    ArrowDown: () => nearest(tiles.slice(index + 1)),
    Home: () => tiles[0],
    End: () => tiles.at(-1),
  }[event.key]?.();
  if (!target) return;
  event.preventDefault();
  here.tabIndex = -1;
  target.tabIndex = 0;
  target.focus();
}

function causes(shown) {
  const cases = shown.flatMap((node) => node.findings.map((finding) => ({ node, finding })));
  const rank = ([, [{ finding }]]) => SEVERITIES.indexOf(finding.severity);
  const groups = largestFirst(grouped(cases, ({ finding }) => `${finding.severity} ${finding.id}`));
  return groups.sort((a, b) => rank(a) - rank(b)).map(([, alike], index) => {
    const { id, severity } = alike[0].finding;
    const wordings = largestFirst(grouped(alike, ({ finding }) => JSON.stringify([finding.message, finding.fix, finding.evidence])));
    const body = () => [
      element("p", { class: "quiet" }, kindOf(id).cause, " ", docsLink(id)),
      list("cases", wordings, 3, ([, same]) => wording(same)),
    ];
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
  const details = element("details", {}, element("summary", {}, title, count), element("div", { class: "explanation" }, body()));
  details.open = open;
  return details;
}

function spreadOf(peers) {
  const known = peers.filter((node) => node.facts_time);
  if (!known.length) return null;
  const model = modelOf(known);
  const rows = Object.entries(SPREADS).map(([label, valuesOf]) => {
    const values = largestFirst(grouped(known.flatMap(valuesOf), (value) => value));
    const chip = ([value, all]) => {
      const test = (node) => node.kind === known[0].kind && valuesOf(node).includes(value);
      const name = value ?? (label === "VBIOS" ? "unknown" : "none");
      const choose = () => {
        filter.version = { test, text: `: ${model}, ${label} ${name}` };
        draw();
        byId("clear").focus();
      };
      return action([name, " ", quiet(`×${all.length}`)], choose, value === values[0][0] ? "" : "warning");
    };
    return [quiet(label), list("values", values, 6, chip)];
  });
  return element("div", {}, element("h3", {}, model), element("div", { class: "spread" }, rows));
}

function nodeTable(shown) {
  const worstFirst = [...shown].sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
  return table(["Node", "Status", "GPUs", "Driver", "CUDA", "Proofs", "Run", "Age"], worstFirst, (node) => {
    const unchecked = Object.keys(node.unchecked).length;
    const proofs = grouped(node.proofs, (proof) => proof.status).map(([status, all]) => [badge(status, `${all.length} ${status}`), " "]);
    return [
      nodeLink(node),
      [badge(node.status), unchecked > 0 && quiet(` ${unchecked} not checked`)],
      node.gpus.length ? `${node.gpus.length} × ${modelOf([node])}` : null,
      versionCell(node, "driver"),
      versionCell(node, "cuda"),
      proofs.length ? proofs : null,
      runText(node),
      age(node.time),
    ];
  });
}

function versionCell(node, part) {
  const found = node.versions[part];
  const planned = node.plan[part]?.version;
  return planned && planned !== found ? [found ?? "none", quiet(` → ${planned}`)] : found;
}

function statusButton(status) {
  const toggle = () => {
    if (!filter.statuses.delete(status)) filter.statuses.add(status);
    draw();
  };
  const count = element("strong", {}, fleet.counts[status].toLocaleString("en"));
  const button = action([count, element("span", { class: "badge" }, `${MARKS[status]} ${status}`)], toggle, status);
  return Object.assign(button, { value: status, disabled: !fleet.counts[status] });
}

function clearFilters() {
  Object.assign(filter, { statuses: new Set(), version: null });
  byId("search").value = byId("group").value = "";
  draw();
  byId("search").focus();
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}

function focusSearch(event) {
  if (event.key !== "/" || event.target === byId("search") || byId("node").open) return;
  event.preventDefault();
  byId("search").focus();
}

function openLinkedNode() {
  const name = new URLSearchParams(location.hash.slice(1)).get("node");
  const node = nodes.find((candidate) => candidate.name === name);
  if (node) openNode(node);
}

function start() {
  const gpus = nodes.reduce((sum, node) => sum + node.gpus.length, 0);
  const oldest = nodes.map((node) => node.time).sort()[0];
  byId("headline").append(`${counted(nodes.length, "node")}, ${counted(gpus, "GPU")}. Written `, age(fleet.time));
  if (oldest) byId("headline").append("; oldest result ", age(oldest));
  byId("statuses").append(...STATUSES.map(statusButton));
  byId("group").append(...[...new Set(nodes.flatMap((node) => node.groups))].sort(byName).map((name) => new Option(name, name)));
  byId("legend").append(...Object.entries(GPU_STATES).map(([state, text]) => element("span", {}, cell(state), " ", text)));
  byId("skipped").hidden = !fleet.skipped.length;
  byId("skipped").lastChild.append(...fleet.skipped.map(({ file, id, reason }) => element("li", {}, `${file}: ${reason} `, docsLink(id))));
  byId("search").oninput = byId("group").onchange = draw;
  byId("clear").onclick = clearFilters;
  byId("theme").onclick = switchTheme;
  byId("map").onkeydown = moveInMap;
  document.onkeydown = focusSearch;
  window.onhashchange = openLinkedNode;
  setInterval(() => document.querySelectorAll("time").forEach(showAge), 60000);
  draw();
  openLinkedNode();
}

start();
