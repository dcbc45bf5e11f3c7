const colours = ["#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7", "#e69f00", "#56b4e9", "#666666"];

function addShape(parent, name, attributes, text = "") {
  const shape = parent.appendChild(document.createElementNS(parent.namespaceURI, name));
  for (const [attribute, value] of Object.entries(attributes)) shape.setAttribute(attribute, value);
  shape.textContent = text;
}

// scaleOf maps the values onto the pixels, on a log scale if they are positive and span a factor of ten.
function scaleOf(values, from, to) {
  const low = Math.min(...values), high = Math.max(...values), log = low > 0 && high >= 10 * low;
  const warp = log ? Math.log10 : value => value;
  const start = log ? warp(low) : Math.min(0, low), end = warp(high) > start ? warp(high) : start + 1;
  const rough = (end - start) / 6, power = 10 ** Math.floor(Math.log10(rough));
  const step = log ? Math.ceil(rough) : power * [1, 2, 5, 10].find(factor => factor * power >= rough);
  const ticks = [];
  for (let i = Math.ceil(start / step); i * step <= end; i++) ticks.push(log ? 10 ** (i * step) : i * step);
  return {ticks, log, at: value => from + (to - from) * (warp(value) - start) / (end - start)};
}

function showTick(value) {
  const rounded = Number(value.toPrecision(3));
  return rounded >= 1e6 ? rounded.toExponential().replace("+", "") : rounded.toLocaleString("en",
    {maximumSignificantDigits: 3});
}

// drawChart draws each line at the prices now, and dotted at the command's.
function drawChart(figure, chart, now, before) {
  const left = 62, right = 404, top = 10, bottom = 228;
  const heightOf = price => chart.seconds ? price.seconds : price.cost;
  const heights = chart.lines.flatMap(line => line.points.flatMap(i => [heightOf(now[i]), heightOf(before[i])]));
  const x = scaleOf(chart.lines.flatMap(line => line.x), left, right);
  const y = scaleOf(heights.filter(isFinite), bottom, top);
  const svg = figure.querySelector("svg"), key = figure.querySelector(".key");
  svg.replaceChildren();
  key.replaceChildren();
  const label = (value, seconds) => seconds ? showSeconds(value, showTick) : showTick(value);
  for (const tick of x.ticks) {
    addShape(svg, "line", {x1: x.at(tick), x2: x.at(tick), y1: top, y2: bottom, stroke: "#e1e1e1"});
    addShape(svg, "text", {x: x.at(tick), y: bottom + 15, "text-anchor": "middle"}, label(tick, chart.unit === "s"));
  }
  for (const tick of y.ticks) {
    addShape(svg, "line", {x1: left, x2: right, y1: y.at(tick), y2: y.at(tick), stroke: "#e1e1e1"});
    addShape(svg, "text", {x: left - 5, y: y.at(tick) + 4, "text-anchor": "end"}, label(tick, chart.seconds));
  }
  const named = (name, scale) => name + (scale.log ? " (log scale)" : "");
  addShape(svg, "text", {x: (left + right) / 2, y: 264, "text-anchor": "middle"}, named(chart.along, x));
  addShape(svg, "text", {transform: "translate(11 120) rotate(-90)", "text-anchor": "middle"},
    named(chart.seconds ? "predicted time" : "predicted cost", y));
  chart.lines.forEach((line, place) => {
    const through = prices => line.points.map((i, j) => [x.at(line.x[j]), y.at(heightOf(prices[i]))])
      .filter(([, height]) => isFinite(height)).join(" ");
    const stroke = colours[place];
    addShape(svg, "polyline", {points: through(before), fill: "none", stroke, "stroke-dasharray": "1.5 3"});
    addShape(svg, "polyline", {points: through(now), fill: "none", stroke, "stroke-width": 2});
    const entry = key.appendChild(document.createElement("span"));
    entry.appendChild(document.createElement("i")).style.background = stroke;
    entry.append(line.name);
  });
}
