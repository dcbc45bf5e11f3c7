// These follow predict/expression, and results/table's forms of numbers.
const functions = {
  "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b, "%": (a, b) => a % b,
  "<": (a, b) => +(a < b), "<=": (a, b) => +(a <= b), ">": (a, b) => +(a > b), ">=": (a, b) => +(a >= b),
  "==": (a, b) => +(a === b), "!=": (a, b) => +(a !== b), "^": Math.pow, "neg": a => -a, "ln": Math.log,
};

// evaluate gives NaN if any step is not finite.
function evaluate(node, values) {
  if (node.name) return values[node.name];
  if (!node.op) return node.value;
  if (node.op === "if") {
    const test = evaluate(node.args[0], values);
    return isNaN(test) ? NaN : evaluate(node.args[test !== 0 ? 1 : 2], values);
  }
  const args = node.args.map(arg => evaluate(arg, values));
  const operation = functions[node.op] ?? Math[node.op];
  const value = args.length === 1 ? operation(args[0]) : args.reduce((a, b) => operation(a, b));
  return isFinite(value) && !args.some(isNaN) ? value : NaN;
}

function showReal(value) {
  const size = Math.abs(value.toPrecision(3));
  if (size >= 1e9 || size > 0 && size < 1e-3) return value.toExponential(2).replace(/e([-+])(\d)$/, "e$10$2");
  return size >= 100 || size === 0 ? Math.round(value).toLocaleString("en") : value.toPrecision(3);
}

function showSeconds(seconds, show = showReal) {
  const size = Number(seconds.toPrecision(3));
  const [scale, unit] = [[1, "s"], [1e3, "ms"], [1e6, "µs"]].find(([scale]) => size === 0 || size * scale >= 0.9995) ??
    [1e9, "ns"];
  return show(seconds * scale) + " " + unit;
}

function showChange(fraction) {
  const percent = Math.round(100 * fraction) || 0;
  return (percent > 0 ? "+" : "") + percent.toLocaleString("en") + "%";
}
