// GPUs with their identity, also those that no longer tell it, and each card's history.

const SILENT_STATES = { missing: "missing", former: "no longer here" };
const gpuState = (gpu) => GPU_STATES[gpu.state] ?? SILENT_STATES[gpu.state];

function gpusOf(node) {
  const present = node.gpus.map((gpu) => {
    const last = node.silent_gpus.find((other) => other.state === "unnamed" && other.pci_address === gpu.pci_address);
    return last ? { ...gpu, node, uuid: last.uuid, serial: last.serial, name: last.name ?? gpu.name, recalled: true } : { ...gpu, node };
  });
  const absent = node.silent_gpus.filter(({ state }) => state !== "unnamed");
  return [...present, ...absent.map((gpu) => ({ ...gpu, node, link: {}, recalled: true }))];
}

const GPU_COLUMNS = [
  column("State", gpuState, { draw: (gpu) => element("span", { class: "state" }, cell(gpu.state), " ", gpuState(gpu)) }),
  codeColumn("Address", (gpu) => gpu.pci_address),
  column("Model", (gpu) => gpu.name ?? gpu.pci_id, {
    draw: (gpu) => [gpu.name ?? gpu.pci_id, gpu.mig_devices > 0 && quiet(` ${counted(gpu.mig_devices, "MIG device")}`), gpu.recalled && quiet(" (last known)")],
  }),
  codeColumn("Serial", (gpu) => gpu.serial),
  codeColumn("UUID", (gpu) => gpu.uuid),
  column("VBIOS", (gpu) => gpu.vbios),
  csvColumn("Identity", (gpu) => (gpu.recalled ? "last known" : "read")),
];
const GPU_DETAILS = [
  column("MiB", (gpu) => gpu.memory_mib),
  column("PCIe", (gpu) => gpu.link.width && `x${gpu.link.width} of x${gpu.link.max_width ?? "?"}`),
  column("Held by", (gpu) => gpu.bound_driver),
];

function drawGpus(shown) {
  const columns = [nodeColumn, ...GPU_COLUMNS, ...GPU_DETAILS.map((detail) => ({ ...detail, csvOnly: true }))];
  const gpus = shown.flatMap(gpusOf).filter(({ state }) => state !== "former");
  show("gpus", gpus.length ? [table("gpus", columns, gpus, 16)] : [], "None known.");
}

function gpuBlocks(node) {
  const gpus = gpusOf(node);
  return gpus.length ? [table("node-gpus", [{ ...nodeColumn, csvOnly: true }, ...GPU_COLUMNS, ...GPU_DETAILS], gpus)] : [];
}

function historyBlocks(node) {
  const moment = (seconds) => new Date(seconds * 1000).toJSON()?.replace(/T(.{5}).*/, " $1");
  const entries = gpusOf(node).filter(({ uuid }) => Object.hasOwn(fleet.cards, uuid)).flatMap((gpu) =>
    JSON.parse(fleet.cards[gpu.uuid]).map(([first, last, count, kind, host, address, detail]) => ({ gpu, first, last, count, kind, host, address, detail })),
  );
  const repeats = ({ count, first }) => count > 1 && quiet(` ${count} times since ${moment(first)}`);
  const columns = [
    column("When (UTC)", ({ last }) => moment(last)),
    codeColumn("Card", ({ gpu }) => gpu.serial ?? gpu.uuid),
    csvColumn("UUID", ({ gpu }) => gpu.uuid),
    column("Where", ({ host, address }) => `${host} ${address}`),
    column("Event", ({ kind }) => kind),
    column("Detail", ({ detail }) => detail, { draw: (entry) => (entry.detail || entry.count > 1 ? [entry.detail, repeats(entry)] : null) }),
    csvColumn("Times", ({ count }) => count),
    csvColumn("First (UTC)", ({ first }) => moment(first)),
  ];
  const card = (own) => {
    const { gpu } = own[0];
    const troubles = own.filter(({ kind }) => ["fault", "finding", "missing", "low rates"].includes(kind)).length;
    const title = [gpu.pci_address, " ", quiet(gpu.serial ?? gpu.uuid), troubles > 0 && [" ", element("span", { class: "tag" }, counted(troubles, "trouble"))]];
    const name = `node-card-${gpu.uuid}`;
    const details = element("details", {}, element("summary", {}, title), table(name, columns, own.sort((a, b) => b.last - a.last)));
    return Object.assign(details, { open: view.has(`sort.${name}`) });
  };
  return grouped(entries, ({ gpu }) => gpu).map(([, own]) => card(own));
}
