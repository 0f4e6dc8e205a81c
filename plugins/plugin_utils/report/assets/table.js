// A table that sorts, and that saves all its rows as CSV.

const ROWS = matchMedia("(max-width: 700px)").matches ? 20 : 100;

// `value` gives a cell's plain text or number. Options: `draw` and `order` if those differ from it, and `csvOnly`.
const column = (title, value, options = {}) => ({ title, value, draw: value, order: value, ...options });
const csvColumn = (title, value) => column(title, value, { csvOnly: true });
const codeColumn = (title, value) => column(title, value, { draw: (item) => value(item) && element("code", { class: "whole" }, value(item)) });
const timeColumn = (title, value, otherwise) => column(title, value, { draw: (item) => (value(item) ? age(value(item)) : otherwise), order: (item) => value(item) ?? "0" });
const isEmpty = (value) => value === null || value === undefined || value === "";

function sorted(items, columns, choice) {
  const sign = choice.startsWith("-") ? -1 : 1;
  const chosen = columns.find(({ title }) => title === choice.replace(/^-/, ""));
  if (!chosen) return items;
  const compare = (a, b) => (typeof a === "number" && typeof b === "number" ? a - b : byName(a, b));
  const keyed = items.map((item) => [chosen.order(item), item]);
  return keyed.sort(([a], [b]) => isEmpty(a) - isEmpty(b) || sign * compare(a, b)).map(([, item]) => item);
}

function table(name, columns, items, step = ROWS) {
  const key = `sort.${name}`;
  const choice = () => view.get(key) ?? "";
  const rows = () => sorted(items, columns, choice());
  const visible = columns.filter(({ csvOnly }) => !csvOnly);
  const frame = element("div", { class: "table" });

  function heading({ title }, index) {
    const sort = () => {
      remember({ [key]: choice() === title ? `-${title}` : title });
      drawRows();
      frame.querySelectorAll("th button")[index].focus();
    };
    const direction = choice() === title ? "ascending" : choice() === `-${title}` ? "descending" : "none";
    return element("th", { scope: "col", "aria-sort": direction }, action(title, sort));
  }

  function row(item) {
    const cells = visible.map(({ title, draw }) => {
      const drawn = draw(item);
      return element("td", { "data-title": title, class: isEmpty(drawn) ? "empty" : "" }, element("div", {}, isEmpty(drawn) ? "–" : drawn));
    });
    return element("tr", {}, cells);
  }

  function drawRows() {
    const body = element("tbody", {});
    const more = fill(body, rows(), step, row);
    const head = element("thead", {}, element("tr", {}, visible.map(heading)));
    const tools = element("p", { class: "tools" }, quiet(counted(items.length, "row")), csvButton(name, columns, rows));
    frame.replaceChildren(tools, element("div", { class: "scroll" }, element("table", {}, head, body)), more);
  }

  drawRows();
  return frame;
}
