"use strict";

// Numbers sort by value and text by the alphabet. A cell with no number stays last in either direction.
function sortBy(heading) {
  const table = heading.closest("table");
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of table.querySelectorAll("th")) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const body = table.tBodies[0];
  const keyed = Array.from(body.rows, row => {
    const cell = row.cells[heading.cellIndex];
    return {row, text: cell.textContent, value: Number(cell.dataset.v)};
  });
  keyed.sort((a, b) => isNaN(a.value) - isNaN(b.value) ||
    direction * (isNaN(a.value) ? a.text.localeCompare(b.text) : a.value - b.value));
  body.append(...keyed.map(entry => entry.row));
}

function filter(section) {
  const chosen = Array.from(section.querySelectorAll("select")).filter(select => select.value !== "");
  const words = section.querySelector("input").value.toLowerCase().split(" ");
  const rows = Array.from(section.querySelector("tbody").rows);
  for (const row of rows) {
    const texts = Array.from(row.cells, cell => cell.textContent);
    const line = texts.join(" ").toLowerCase();
    row.hidden = !chosen.every(select => texts[select.dataset.column] === select.value) || !words.every(word => line.includes(word));
  }
  section.querySelector("output").value = rows.filter(row => !row.hidden).length + " of " + rows.length + " cells";
}

for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}
for (const section of document.querySelectorAll(".cells")) {
  section.addEventListener("input", () => filter(section));
  filter(section);
}
