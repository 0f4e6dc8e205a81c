// The map: a tile for each node, and a cell for each GPU.

const DENSE_FROM = 100;
const MAX_MISSING_CELLS = 16;

function drawMap(shown) {
  const dense = shown.length >= DENSE_FROM;
  const departed = shown.filter((node) => node.left_inventory);
  const blocks = byModel(shown.filter((node) => !node.left_inventory)).map(([model, peers]) => mapOf(model, peers, dense));
  if (departed.length) blocks.push(mapOf("Left the inventory", departed, dense));
  byId("map").classList.toggle("dense", dense);
  show("map", blocks, "No nodes.");
  byId("map").querySelector(".tile")?.setAttribute("tabindex", 0);
}

function mapOf(title, peers, dense) {
  const heading = element("h3", {}, title, " ", quiet(counted(peers.length, "node")));
  return element("div", {}, heading, element("div", { class: "tiles" }, peers.map((node) => tile(node, dense))));
}

function tile(node, dense) {
  const label = [`${node.name}: ${node.status}`, counted(node.gpus.length, "GPU"), ...marksOf(node)].join(", ");
  const states = [...node.gpus.map((gpu) => gpu.state), ...Array(Math.min(node.missing_gpus, MAX_MISSING_CELLS)).fill("missing")];
  const made = action(null, () => openNode(node), `tile ${node.status}`);
  Object.assign(made, { title: label, ariaLabel: label, tabIndex: -1 });
  made.classList.toggle("faded", FLAGS.stale.test(node) || FLAGS.left.test(node));
  if (dense) {
    made.style.backgroundImage = stripes(states);
  } else {
    made.append(element("span", { class: "name" }, badge(node.status, ""), node.name));
    made.append(element("span", { class: "cells" }, states.map(cell)));
    const marks = ["stale", "unproved", "unchecked"].map((flag) => FLAGS[flag]).filter(({ test }) => test(node));
    if (marks.length) made.append(element("span", { class: "marks quiet" }, marks.map(({ label }) => label).join(", ")));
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
