// Taking away what is shown: tables as CSV, and nodes as a list for --limit.

// Linux allows one argument 128 KiB.
const MAX_ARGUMENT = 120000;
const STARTS_A_FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;
const MAY_BE_CONVERTED = /^\s*([.,($€£#]?\s*\d|(true|false)\s*$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\s\-/.]*\d)/i;
const SAFE_IN_A_FORMULA = /^[\w .:+\-/]{1,250}$/;

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// Quotes do not keep a spreadsheet from reading 12.10 as 12.1. The constant ="12.10" does, and shows no extra mark.
function csvCell(value) {
  if (typeof value === "number") return `${value}`;
  // Where the list separator is a semicolon, a spreadsheet also begins a cell in the middle of ours.
  let text = `${value ?? ""}`.replace(/([;\t\r\n])(?=[ "]*[=+\-@])/g, "$1'");
  if (STARTS_A_FORMULA.test(text)) text = `'${text}`;
  else if (MAY_BE_CONVERTED.test(text)) text = SAFE_IN_A_FORMULA.test(text) ? `="${text}"` : `'${text}`;
  return `"${text.replaceAll('"', '""')}"`;
}

function csvButton(name, columns, items) {
  const save = () => {
    const rows = [columns.map(({ title }) => title), ...items().map((item) => columns.map(({ value }) => value(item)))];
    // The mark tells Excel that this is UTF-8.
    download(`${name}.csv`, "text/csv", `\ufeff${rows.map((row) => `${row.map(csvCell).join()}\r\n`).join("")}`);
  };
  return Object.assign(action("CSV", save, "small"), { ariaLabel: `Save ${name} as CSV` });
}

// To Ansible a comma, a colon, a space, a bracket or a leading ! & @ ~ is syntax. Such a name goes as an exact pattern.
function hostPattern(name) {
  if (/^\w[\w.-]*$/.test(name)) return name;
  const escaped = (letter) => `\\U${letter.codePointAt(0).toString(16).padStart(8, "0")}`;
  return `~${name.replace(/\W/gu, escaped)}$`;
}

// The clipboard API is absent over plain HTTP. If this older way fails too, the text at least is selected.
function copy(field, button) {
  field.select();
  button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
}

function drawLimit(shown) {
  const patterns = shown.filter((node) => !node.left_inventory).map((node) => hostPattern(node.name));
  // An empty limit would select every host.
  if (!patterns.length) return show("limit", [], "No node of the inventory is shown.");
  const text = `--limit '${patterns.join()}'`;
  const field = element("input", { readonly: "", "aria-label": "The shown nodes for --limit" });
  field.value = text;
  const save = () => download("limit.txt", "text/plain", `${patterns.join("\n")}\n`);
  show("limit", [
    quiet(`Run on ${counted(patterns.length, "node")}:`),
    ...(text.length <= MAX_ARGUMENT ? [field, action("Copy", (event) => copy(field, event.target), "small")] : []),
    Object.assign(action("Save limit.txt", save, "small"), { title: "For --limit @limit.txt" }),
  ]);
}
