// The versions in use, by GPU model or by inventory group. A chip has the colour of the worst finding about it.

function byGroup(shown) {
  const pairs = shown.flatMap((node) => (node.groups.length ? node.groups : ["ungrouped"]).map((group) => ({ group, node })));
  return grouped(pairs, ({ group }) => group).map(([group, own]) => [group, own.map(({ node }) => node)]).sort(([a], [b]) => byName(a, b));
}

function spread(peers, part) {
  const pairs = peers.flatMap((node) => versionsOf(node, part).map((value) => ({ node, value })));
  return largestFirst(grouped(pairs, ({ value }) => value)).map(([value, own]) => {
    const about = own.flatMap(({ node }) => node.version_findings).filter((item) => item.part === part && item.value === value);
    const severity = SEVERITIES.find((worst) => about.some((item) => item.severity === worst));
    return { part, value, count: own.length, severity, titles: [...new Set(about.map(({ id }) => kindOf(id).title))].join("; ") };
  });
}

function chip({ part, value, count, severity, titles }, set) {
  const choice = `${part}:${value ?? ""}`;
  const label = [severity && `${MARKS[severity]} `, versionText(part, value), " ", quiet(`×${count}`)];
  const button = action(label, () => choose(toggled("version", choice)), severity ?? "");
  return Object.assign(button, { id: encodeURI(`chip ${set} ${choice}`.toWellFormed()), title: titles, ariaPressed: view.has("version", choice) });
}

function spreadBlock([set, peers]) {
  const rows = Object.entries(PARTS).map(([part, label]) => {
    // A version with a finding must not wait behind "Show more".
    const values = spread(peers, part).sort((a, b) => !a.severity - !b.severity);
    return [quiet(label), list("values", values, 6, (value) => chip(value, set))];
  });
  return element("div", {}, element("h3", {}, set, " ", quiet(counted(peers.length, "node"))), element("div", { class: "spread" }, rows));
}

function drawVersions(shown) {
  const ofGroups = view.get("by") === "group";
  const sets = (ofGroups ? byGroup : byModel)(shown.filter((node) => node.facts_time));
  const rows = () => sets.flatMap(([set, peers]) => Object.keys(PARTS).flatMap((part) => spread(peers, part)).map((row) => ({ ...row, set })));
  const columns = [
    column(ofGroups ? "Group" : "Model", ({ set }) => set),
    column("Part", ({ part }) => PARTS[part]),
    column("Version", ({ value }) => value),
    column("Nodes", ({ count }) => count),
    column("Findings", ({ titles }) => titles),
  ];
  const way = (label, by) => Object.assign(action(label, () => choose({ by }), "small"), { id: `by-${by ?? "model"}`, ariaPressed: ofGroups === Boolean(by) });
  show("versions-tools", [way("By model", null), way("By group", "group"), csvButton("versions", columns, rows)]);
  show("versions", sets.length ? [list("sets", sets, 6, spreadBlock)] : [], "No versions are known.");
}
