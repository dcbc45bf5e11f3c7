// The rows are listed before any sorting, so that they stay in the order of the points.
const liveRows = all("#live tbody tr");
const liveColumn = name => headingsOf(liveRows[0].closest("table")).findLast(th => th.textContent === name)?.cellIndex;
const sliders = live.sliders.map(slider => {
  const box = document.getElementById("set-" + slider.name);
  // A log scale cannot pass through zero, so a parameter that is zero gets one around a small value.
  const centre = slider.value || (slider.unit === "s" ? 1e-6 : 1);
  return {...slider, box, centre, range: box.previousElementSibling, now: slider.value};
});

function price(point, moved) {
  const values = {...point.values};
  for (const slider of moved) values[slider.name] = slider.factor ? values[slider.name] * slider.now : slider.now;
  const valid = node => {
    const value = node ? evaluate(node, values) : NaN;
    return value >= 0 ? value : NaN;
  };
  return {cost: valid(point.cost), seconds: valid(point.seconds)};
}

const original = live.points.map(point => price(point, []));

function fill(cell, value, show) {
  if (!cell) return;
  cell.dataset.v = isFinite(value) ? Number(value.toPrecision(15)) : NaN;
  cell.textContent = isFinite(value) ? show(value) : "-";
}

// commandFor returns the command that prints the page's numbers, or nothing if there is none.
function commandFor(moved) {
  // A g or an l in flops is named with a new r, since a saved machine would otherwise keep its time.
  const named = sliders.filter(slider =>
    moved.includes(slider) || slider.unit === "flops" && moved.some(other => other.name === "r"));
  if (!live.command || named.some(slider => slider.factor)) return "";
  let words = live.command;
  for (const slider of named) {
    const flag = "--" + slider.name.replaceAll("_", "-");
    const flags = slider.name === "r" ? [flag, "--s"] : [flag];
    words = words.filter((word, i, before) => !flags.includes(word.split("=")[0]) && !flags.includes(before[i - 1]));
    words.push(flag, slider.now + (slider.unit === "s" ? "s" : ""));
  }
  return words.map(word => /^[\w%+,.:=@\x2f-]+$/.test(word) ?
    word : "'" + word.replaceAll("'", "'\\''") + "'").join(" ");
}

function update() {
  const moved = sliders.filter(slider => slider.now !== slider.value);
  const prices = live.points.map(point => price(point, moved));
  const [cost, time, change] = ["cost", "time", "change"].map(liveColumn);
  prices.forEach((now, i) => {
    const cells = liveRows[i].cells, measure = live.points[i].seconds ? "seconds" : "cost";
    fill(cells[cost], now.cost, showReal);
    fill(cells[time], now.seconds, showSeconds);
    fill(cells[change], now[measure] / original[i][measure] - 1, showChange);
  });
  all(".chart").forEach((figure, i) => drawChart(figure, live.charts[i], prices, original));
  document.getElementById("command").textContent = commandFor(moved);
}

function place(slider, value) {
  slider.now = value;
  slider.range.value = Math.max(slider.range.min, Math.log10(value / slider.centre));
}

function reset() {
  for (const slider of sliders) {
    place(slider, slider.value);
    slider.box.value = slider.value;
  }
  update();
}

for (const slider of sliders) {
  slider.range.addEventListener("input", () => {
    const decades = slider.range.valueAsNumber;
    slider.box.value = slider.now = decades === 0 ?
      slider.centre : Number((slider.centre * 10 ** decades).toPrecision(3));
    update();
  });
  slider.box.addEventListener("input", () => {
    if (!slider.box.validity.valid) return;
    place(slider, slider.box.valueAsNumber);
    update();
  });
}
document.getElementById("reset").addEventListener("click", reset);
reset();
