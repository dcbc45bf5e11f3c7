// Both formats follow those of the command: CSV has the numbers themselves, and LaTeX has them as they are shown.
const shownRows = table => Array.from(table.tBodies[0].rows).filter(row => !row.hidden).map(row =>
  Array.from(row.cells));
const headingsOf = table => all("th[data-heading]", table);

function csvText(text) {
  // A spreadsheet would run text that starts like a formula.
  if (/^\s*[-=+@].*\S/.test(text)) text = "'" + text;
  return /^\s|[",]/.test(text) ? '"' + text.replaceAll('"', '""') + '"' : text;
}

function toCSV(table) {
  const field = cell => "v" in cell.dataset ? cell.dataset.v.replace("NaN", "") : csvText(cell.textContent);
  const lines = [headingsOf(table).map(th => csvText(th.dataset.heading)),
    ...shownRows(table).map(row => row.map(field))];
  return lines.map(line => line.join(",") + "\n").join("");
}

function latexText(text) {
  const codePoint = character => character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");
  const spell = character =>
    latexSpelling[character] ?? (character <= "~" ? character : "{[}U+" + codePoint(character) + "{]}");
  return Array.from(text, spell).join("").replace(/-(?=-)/g, "-{}");
}

function latexCell(cell) {
  let text = latexText(cell.textContent);
  if ("v" in cell.dataset) text = text === "-" ? "--" : text.replace(/^[-+]/, sign => "$" + sign + "$");
  return cell.querySelector("strong") ? "\\textbf{\\boldmath " + text + "}" : text;
}

function toLaTeX(table) {
  const floatRows = 40, lineEms = 34;
  const line = cells => cells.join(" & ") + " \\\\";
  const headings = headingsOf(table), rows = shownRows(table), long = rows.length > floatRows;
  const groups = table.tHead.rows.length > 1 ? [Array.from(table.tHead.rows[0].cells)] : [];
  const head = [
    "\\toprule",
    ...groups.map(row => line(row.map(th =>
      "\\multicolumn{" + th.colSpan + "}{c}{" + latexText(th.textContent) + "}"))),
    "{}" + line(headings.map(th => latexText(th.textContent))),
    "\\midrule",
  ];
  const body = rows.map(row => line(row.map(latexCell)));
  const columns = "{@{}" + headings.map(th => th.classList.contains("r") ? "r" : "l").join("") + "@{}}";
  const title = titleOf(table), caption = title ? "\\caption{" + latexText(title) + "}" : "";
  const wide = Number(table.style.getPropertyValue("--ems")) > lineEms;
  // A long table cannot be scaled, so a wide one is turned and gets the smallest type.
  const lines = long ? [
    "% Needs \\usepackage{booktabs,longtable" + (wide ? ",lscape}" : "}"),
    wide ? "\\begin{landscape}\\tiny\\setlength{\\tabcolsep}{1.5pt}" : "\\begingroup",
    "\\begin{longtable}" + columns, caption && caption + "\\\\", ...head, "\\endhead", ...body, "\\bottomrule",
    "\\end{longtable}", wide ? "\\end{landscape}" : "\\endgroup",
  ] : [
    "% Needs \\usepackage{booktabs" + (wide ? ",graphicx}" : "}"), "\\begin{table}[!htbp]", "\\centering", caption,
    (wide ? "\\resizebox{\\linewidth}{!}" : "") + "{\\begin{tabular}" + columns, ...head, ...body, "\\bottomrule",
    "\\end{tabular}}", "\\end{table}",
  ];
  return lines.filter(Boolean).join("\n") + "\n";
}

function titleOf(table) {
  const heading = table.closest(".table").querySelector("h3") ?? table.closest("section")?.querySelector("h2");
  return heading?.textContent ?? "";
}

function download(text, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], {type: "text/plain;charset=utf-8"}));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// Browsers offer the clipboard only to a page from a file, from localhost or over HTTPS.
async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const area = document.body.appendChild(document.createElement("textarea"));
  area.value = text;
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  if (!copied) throw new Error("no clipboard");
}

for (const button of all(".tools button")) {
  button.addEventListener("click", async () => {
    const table = button.closest(".table").querySelector("table");
    const format = button.dataset.copy ?? button.dataset.download;
    const text = format === "csv" ? toCSV(table) : toLaTeX(table);
    const status = button.parentElement.querySelector("[role=status]");
    if (button.dataset.download) {
      const name = titleOf(table).toLowerCase().replace(/[^a-z0-9]+/g, "-").slice(0, 60).replace(/^-|-$/g, "");
      download(text, (name || "table") + "." + format);
      return;
    }
    status.textContent = await copy(text).then(
      () => "Rows copied: " + shownRows(table).length, () => "The browser refused to copy: download instead.");
    setTimeout(() => { status.textContent = ""; }, 5000);
  });
}
