// Commas within numbers, spaces around an equals sign and the mark of an oversubscribed p do not count in a search.
const plain = text => text.toLowerCase().replace(/(\d),(?=\d{3})/g, "$1").replace(/\s*=\s*/g, "=").replaceAll("†", "");

// A word such as p=2 must equal that setting, and a number one of the row's numbers. Other words may be anywhere.
function matches(row, word) {
  const same = (a, b) => a === b || Number(a) === Number(b);
  const settings = row.dataset.settings.toLowerCase();
  const line = plain(Array.from(row.cells, cell => cell.textContent).join(" "));
  const [, name, value] = word.match(/^([a-z]+)=(.+)$/) ?? [];
  const setting = settings.split(" ").find(pair => pair.startsWith(name + "="));
  if (setting) return same(setting.slice(name.length + 1), value);
  if (!isNaN(word) && line.split(/[\s,%]+/).some(other => other && same(other, word))) return true;
  return line.includes(word);
}

const controlsOf = within => all(".filters select, .filters input", within);

function filter(section) {
  const chosen = all("select", section).filter(select => select.value !== "");
  const words = plain(section.querySelector("input").value).split(/[\s,]+/).filter(Boolean);
  const rows = all("tbody tr", section);
  for (const row of rows) {
    row.hidden = !chosen.every(select => row.cells[select.dataset.column].textContent === select.value) ||
      !words.every(word => matches(row, word));
  }
  section.querySelector("output").value = rows.filter(row => !row.hidden).length + " of " + rows.length + " cells";
  pinLabels(section.querySelector("table"));
}

// The filters live in the history entry, not in the browser's memory of forms, which it restores without telling us.
const remember = () => history.replaceState({filters: controlsOf(document).map(control => control.value)}, "");

function restore() {
  const saved = history.state?.filters;
  if (saved) controlsOf(document).forEach((control, i) => { control.value = saved[i] ?? ""; });
  all(".cells").forEach(filter);
  const linked = document.getElementById(location.hash.slice(1));
  if (!saved && linked?.hidden) {
    for (const control of controlsOf(linked.closest(".cells"))) control.value = "";
    filter(linked.closest(".cells"));
    linked.scrollIntoView();
  }
  remember();
}

for (const section of all(".cells")) {
  section.addEventListener("input", () => {
    filter(section);
    remember();
  });
}
// A second click on a link adds no history entry, but its row may have been filtered out since the first.
for (const link of all(".verdict a")) {
  link.addEventListener("click", () => {
    if (link.hash !== location.hash) return;
    history.replaceState(null, "");
    restore();
  });
}
addEventListener("pageshow", restore);
addEventListener("popstate", restore);
