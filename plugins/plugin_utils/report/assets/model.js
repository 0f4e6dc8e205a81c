// The report's nodes, with what the page derives from each.

const STATUSES = Object.keys(fleet.counts);
const nodes = Object.entries(fleet.nodes).map(prepared).sort((a, b) => byName(a.name, b.name));
const nodeNamed = new Map(nodes.map((node) => [node.name, node]));

function prepared([name, node]) {
  // A node with no driver knows its GPUs by another name than its peers, so the PCI id is what groups them.
  const kind = [...new Set(node.gpus.map((gpu) => gpu.pci_id))].filter(Boolean).sort().join();
  const words = [
    name,
    node.status,
    node.groups,
    Object.values(node.versions),
    [...node.gpus, ...node.silent_gpus].map((gpu) => [gpu.name, gpu.uuid, gpu.serial, gpu.vbios, gpu.pci_address]),
    node.findings.map((finding) => [finding.id, kindOf(finding.id).title, finding.message, finding.evidence]),
    Object.keys(node.unchecked).map((what) => `not checked ${what}`),
  ];
  return { ...node, name, kind, text: words.flat(2).join(" ").toLowerCase() };
}

function modelOf(peers) {
  const names = peers.map((node) => [...new Set(node.gpus.map((gpu) => gpu.name ?? gpu.pci_id))].join(" + "));
  return largestFirst(grouped(names, (name) => name))[0][0] || "No GPU known";
}

const byModel = (shown) => largestFirst(grouped(shown, (node) => node.kind)).map(([, peers]) => [modelOf(peers), peers]);
const runText = (node) => node.purpose + (node.check_mode && node.purpose !== "plan" ? " --check" : "");
const nodeLink = (node) => action(node.name, () => openNode(node));
const nodeColumn = column("Node", ({ node }) => node.name, { draw: ({ node }) => nodeLink(node) });

const FLAGS = {
  stale: { label: "stale", test: (node) => !node.facts_time || secondsSince(node.facts_time) >= STALE_SECONDS },
  // A control plane without GPUs has nothing to prove.
  unproved: { label: "never proved", test: (node) => !node.proved && (node.gpus.length + node.missing_gpus > 0 || !node.gpus_listed) },
  unchecked: { label: "not fully checked", test: (node) => Object.keys(node.unchecked).length > 0 },
  changed: { label: "changed", test: (node) => node.changes?.items.length > 0 },
  left: { label: "left the inventory", test: (node) => Boolean(node.left_inventory) },
};
const marksOf = (node) => Object.values(FLAGS).filter(({ test }) => test(node)).map(({ label }) => label);
const tags = (node) => marksOf(node).map((mark) => [" ", element("span", { class: "tag" }, mark)]);

const PARTS = { driver: "Driver", cuda: "CUDA", kernel: "Kernel", os: "System", vbios: "VBIOS" };
const versionsOf = (node, part) => (part === "vbios" ? [...new Set(node.gpus.map((gpu) => gpu.vbios))] : [node.versions[part]]);
const versionText = (part, value) => value || (part === "vbios" ? "unknown" : "none");
