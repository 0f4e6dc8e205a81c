// Which nodes are shown, and the controls that choose them. A control counts the nodes that pass all other filters.

const FILTERS = ["status", "only", "group", "q", "version", "step"];

function hasWhole(text, word) {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (!/\d/.test(text.charAt(at + word.length))) return true;
  }
  return false;
}

// A number at a word's end is taken as whole, so rack_1 is not rack_10. Only if no node has it so may it go on.
function searchWords() {
  return (view.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean).map((word) => {
    const numbered = /\d$/.test(word);
    const whole = numbered && nodes.some((node) => hasWhole(node.text, word));
    return { word, widened: numbered && !whole, test: (node) => (whole ? hasWhole(node.text, word) : node.text.includes(word)) };
  });
}

function chosenVersions() {
  const pairs = view.getAll("version").map((choice) => choice.match(/^(\w+):(.*)$/s)?.slice(1) ?? []);
  return pairs.filter(([part]) => Object.hasOwn(PARTS, part));
}

// Returns a function that gives the nodes which pass every filter, or every filter but one.
function selection() {
  const statuses = view.getAll("status");
  const flags = view.getAll("only").filter((flag) => Object.hasOwn(FLAGS, flag));
  const [group, step, words, versions] = [view.get("group"), view.get("step"), searchWords(), chosenVersions()];
  const tests = Object.entries({
    status: (node) => !statuses.length || statuses.includes(node.status),
    only: (node) => flags.every((flag) => FLAGS[flag].test(node)),
    apart: (node) => !node.left_inventory || flags.includes("left") || !(statuses.length || flags.length),
    group: (node) => !group || node.groups.includes(group),
    step: (node) => !step || stepOf.get(node.name) === step,
    version: (node) => versions.every(([part, value]) => node.facts_time && versionsOf(node, part).includes(value || null)),
    q: (node) => words.every(({ test }) => test(node)),
  });
  return (...ignored) => nodes.filter((node) => tests.every(([key, test]) => ignored.includes(key) || test(node)));
}

// Hosts that have left count nowhere else, unless they are what was asked for.
const counting = (some) => (view.has("only", "left") ? some : some.filter((node) => !node.left_inventory));

function filterButton(key, value, count, label, look) {
  const button = action([element("strong", {}, count.toLocaleString("en")), label], () => choose(toggled(key, value)), look);
  const pressed = view.has(key, value);
  return Object.assign(button, { id: `${key}-${value}`, ariaPressed: pressed, disabled: !count && !pressed });
}

function drawFilters(passing, shown) {
  const ofAnyStatus = counting(passing("status"));
  show("statuses", STATUSES.map((status) => {
    const count = ofAnyStatus.filter((node) => node.status === status).length;
    return filterButton("status", status, count, badge(status), status);
  }));
  show("flags", Object.entries(FLAGS).map(([flag, { label, test }]) => {
    const count = (flag === "left" ? passing("apart") : counting(shown)).filter(test).length;
    return filterButton("only", flag, count, label, "small");
  }));
  drawGroups(counting(passing("group")));
  if (byId("search").value !== (view.get("q") ?? "")) byId("search").value = view.get("q") ?? "";
  const notes = [
    ...chosenVersions().map(([part, value]) => `${PARTS[part]} ${versionText(part, value)}`),
    ...(view.get("step") ? [`${view.get("step")} in the rollout`] : []),
    ...searchWords().filter(({ widened }) => widened && shown.length).map(({ word }) => `none has just \u201c${word}\u201d, so longer numbers match`),
  ];
  byId("selection").hidden = !FILTERS.some((key) => view.get(key));
  byId("shown").textContent = [`${shown.length.toLocaleString("en")} of ${counted(nodes.length, "node")}`, ...notes].join("; ");
}

function drawGroups(ofAnyGroup) {
  const members = new Map(grouped(ofAnyGroup.flatMap((node) => node.groups), (name) => name));
  const chosen = view.get("group") ?? "";
  const names = [...new Set([...nodes.flatMap((node) => node.groups), chosen])].filter(Boolean).sort(byName);
  const options = names.map((name) => new Option(`${name} (${members.get(name)?.length ?? 0})`, name));
  byId("group").replaceChildren(new Option("All groups", ""), ...options);
  byId("group").value = chosen;
}

function startFilters() {
  const search = byId("search");
  // One search is one step in the history, however many keys it took.
  let typed = null;
  search.oninput = () => {
    choose({ q: search.value }, typed === location.hash);
    typed = location.hash;
  };
  search.onchange = () => (typed = null);
  byId("group").onchange = () => choose({ group: byId("group").value });
  byId("clear").onclick = () => {
    choose(Object.fromEntries(FILTERS.map((key) => [key, null])));
    search.focus();
  };
  document.onkeydown = (event) => {
    if (event.key !== "/" || event.target === search || byId("node").open) return;
    event.preventDefault();
    search.focus();
  };
}
