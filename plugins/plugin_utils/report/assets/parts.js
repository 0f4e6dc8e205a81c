"use strict";
// Small pieces that the fleet's view and a node's view share. Data reaches the page only as text nodes.

const fleet = JSON.parse(document.getElementById("data").textContent);
const MARKS = { healthy: "✓", passed: "✓", warning: "▲", failed: "✕", error: "✕", unreachable: "⊘", busy: "●", info: "ⓘ" };
const GPU_STATES = {
  proved: "proved",
  seen: "seen, not tested",
  busy: "busy",
  warning: "warning",
  failed: "failed",
  missing: "missing",
  unknown: "unknown",
};
const STALE_SECONDS = 7 * 86400;

const byId = (id) => document.getElementById(id);
const byName = new Intl.Collator("en", { numeric: true }).compare;
const secondsSince = (time) => (Date.now() - Date.parse(time)) / 1000;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const quiet = (text) => element("span", { class: "quiet" }, text);
const badge = (state, text = state) => element("span", { class: `badge ${state}` }, `${MARKS[state] ?? ""} ${text}`);
const cell = (state) => element("i", { class: `cell ${state}` });
const action = (text, onclick, look = "link") => element("button", { type: "button", class: look, onclick }, text);

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made[name] = value;
    else made.setAttribute(name, value);
  }
  made.append(...children.flat(Infinity).filter((child) => child !== null && child !== undefined && child !== false));
  return made;
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups];
}

const largestFirst = (groups) => groups.sort((a, b) => b[1].length - a[1].length);

// Draws the first items, and the rest on request, so that the page's size does not follow the fleet's.
function fill(parent, items, step, draw) {
  let drawn = 0;
  const more = action("", () => {
    const first = parent.children[drawn - 1];
    extend();
    const next = first.nextElementSibling;
    (next.querySelector("button") ?? next).focus();
  });
  function extend() {
    const inParent = more.parentNode === parent;
    for (const item of items.slice(drawn, drawn + step)) parent.insertBefore(draw(item), inParent ? more : null);
    drawn += step;
    more.textContent = `Show more (${items.length - drawn} left)`;
    more.hidden = drawn >= items.length;
  }
  extend();
  return more;
}

function list(look, items, step, draw) {
  const parent = element("div", { class: look });
  parent.append(fill(parent, items, step, draw));
  return parent;
}

function show(id, blocks, otherwise) {
  byId(id).replaceChildren(...(blocks.length ? blocks : [quiet(otherwise)]));
}

function age(time) {
  const made = element("time", { datetime: time, title: new Date(time).toLocaleString() });
  showAge(made);
  return made;
}

function showAge(time) {
  const seconds = secondsSince(time.dateTime);
  const unit = [[86400, "day"], [3600, "hour"], [60, "minute"]].find(([length]) => seconds >= length);
  time.textContent = unit ? `${counted(Math.floor(seconds / unit[0]), unit[1])} ago` : "just now";
  time.classList.toggle("warning", seconds >= STALE_SECONDS);
}

const kindOf = (id) => (Object.hasOwn(fleet.kinds, id) ? fleet.kinds[id] : { title: id });
