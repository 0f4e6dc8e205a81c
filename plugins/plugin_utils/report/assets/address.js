// The address holds the whole view, so that a reload, Back and a pasted link show the same.

let view = new URLSearchParams(location.hash.slice(1));

// A value is text, a list of texts, or empty. `replace` adds no step to the history.
function remember(changes, replace = false) {
  for (const [key, value] of Object.entries(changes)) {
    view.delete(key);
    for (const one of [value].flat()) if (one) view.append(key, one);
  }
  const hash = `${view}` && `#${view}`;
  if (hash !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", location.href.split("#")[0] + hash);
}

function choose(changes, replace = false) {
  remember(changes, replace);
  drawFleet();
}

function toggled(key, value) {
  const values = view.getAll(key);
  return { [key]: values.includes(value) ? values.filter((other) => other !== value) : [...values, value] };
}

const isOfTheDialog = (key) => key === "node" || key.startsWith("sort.node-");

// Opening or closing a node leaves the page behind it as it is, with its focus and what was unfolded.
function followAddress() {
  const behind = () => JSON.stringify([...view].filter(([key]) => !isOfTheDialog(key)));
  const before = behind();
  view = new URLSearchParams(location.hash.slice(1));
  if (behind() !== before) drawFleet();
  drawNode();
}
