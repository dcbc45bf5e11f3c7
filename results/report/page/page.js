const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));

// Numbers sort by value and text by the alphabet. A cell with no number stays last in either direction.
function sortBy(heading) {
  const table = heading.closest("table");
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of all("th", table)) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const body = table.tBodies[0];
  const keyed = Array.from(body.rows, row => {
    const cell = row.cells[heading.cellIndex];
    return {row, text: cell?.textContent ?? "", value: Number(cell?.dataset.v)};
  });
  keyed.sort((a, b) => isNaN(a.value) - isNaN(b.value) ||
    direction * (isNaN(a.value) ? a.text.localeCompare(b.text) : a.value - b.value));
  body.append(...keyed.map(entry => entry.row));
  pinLabels(table);
}

// pinLabels keeps a table's labels in view as it scrolls: side by side, or in one column where they would leave the
// figures too little room. It also notes the table's width in ems, from which print takes a type size that fits.
function pinLabels(table) {
  table.classList.remove("folded");
  const room = table.parentElement.clientWidth;
  const widths = all("th.label", table).map(heading => heading.getBoundingClientRect().width);
  const ems = table.offsetWidth / parseFloat(getComputedStyle(table).fontSize);
  const crowded = table.offsetWidth > room && widths.reduce((sum, width) => sum + width, 0) > 0.55 * room;
  let left = 0;
  widths.forEach((width, i) => {
    table.style.setProperty("--l" + i, left + "px");
    left += width;
  });
  table.style.setProperty("--ems", ems);
  table.classList.toggle("folded", crowded);
}

for (const button of all("th button")) button.addEventListener("click", () => sortBy(button.parentElement));
const pinAll = () => all("table").forEach(pinLabels);
pinAll();
addEventListener("resize", pinAll);

document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement;
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
});
