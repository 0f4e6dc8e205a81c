// Each rate of the nodes' last acceptance: a strip for each model, with a dot for each GPU or node.

const MOST_DOTS = 300;
const figure = (value) => value.toLocaleString("en", { maximumSignificantDigits: 4 });

function drawRates(shown) {
  const points = shown.flatMap((node) => node.rates.map((measure) => ({ ...measure, node })));
  const byRate = new Map(grouped(points, (point) => point.rate));
  const strips = Object.entries(fleet.rates).flatMap(([name, rate]) =>
    grouped(byRate.get(name) ?? [], (point) => point.model).map(([model, own]) => strip(rate, model, own)),
  );
  byId("rates").replaceChildren(...strips);
  const columns = [
    nodeColumn,
    column("GPU", ({ gpu }) => gpu),
    column("Model", ({ model }) => model),
    column("Rate", ({ rate }) => fleet.rates[rate]?.title ?? rate),
    column("Value", ({ value }) => value),
    column("Unit", ({ rate }) => fleet.rates[rate]?.unit),
    column("Verdict", ({ verdict }) => verdict),
  ];
  show("rates-tools", [csvButton("rates", columns, () => points)]);
  byId("rates").parentNode.hidden = !strips.length;
}

function strip(rate, model, points) {
  points.sort((a, b) => a.value - b.value);
  const median = points[Math.floor(points.length / 2)].value;
  // The strip spans at least a quarter of the median, so that a healthy spread looks as small as it is.
  const low = Math.min(points[0].value, 0.8 * median);
  const high = Math.max(points.at(-1).value, 1.05 * median) || 1;
  const placed = (made, value) => {
    made.style.left = `${(100 * (value - low)) / (high - low)}%`;
    return made;
  };
  const every = Math.ceil(points.length / MOST_DOTS);
  const dots = points
    .filter((point, index) => point.verdict !== "ok" || index % every === 0)
    .map((point, index) => {
      const title = `${point.node.name} ${point.gpu ?? ""}: ${figure(point.value)} ${rate.unit}`;
      const odd = point.verdict !== "ok";
      const attributes = { type: "button", class: `dot ${point.verdict}`, title, "aria-label": title, tabindex: odd ? 0 : -1 };
      const dot = element("button", { ...attributes, onclick: () => openNode(point.node) });
      dot.style.top = `${4 + ((index * 7) % 17)}px`;
      return placed(dot, point.value);
    });
  return element(
    "div",
    { class: "strip" },
    element("p", {}, element("strong", {}, rate.title), " ", quiet(`${model}; median ${figure(median)} ${rate.unit}`)),
    element("div", { class: "track" }, placed(element("i", { class: "median" }), median), dots),
    element("p", { class: "ends quiet" }, element("span", {}, figure(low)), element("span", {}, figure(high))),
  );
}
