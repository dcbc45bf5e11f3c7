"""What the notebooks share: calling Gong's commands, which must be on PATH, and drawing their answers."""

import json
import shlex
import subprocess
from collections.abc import Iterable
from itertools import cycle
from typing import Any, Literal

from matplotlib import pyplot, ticker
from matplotlib.axes import Axes

Row = dict[str, Any]  # a JSON object
Scale = Literal["", "x", "xy"]


def output(command: str) -> str:
    """Run a command and return what it prints. If it fails, so does the notebook."""
    done = subprocess.run(shlex.split(command), capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{command}\n{done.stderr}")
    return done.stdout


def show(command: str) -> None:
    """Print a command's output."""
    print(output(command), end="")


def data(command: str) -> Row:
    """Return a command's output as JSON."""
    return json.loads(output(command + " --format json"))


def predict(flags: str, **labels: object) -> list[Row]:
    """Return the predictions of `predict`, each with the labels added."""
    return [row | labels for row in data("predict " + flags)["predictions"]]


def listed(values: Iterable[object]) -> str:
    """Write values as a flag's comma list."""
    return ",".join(map(str, values))


def chart(rows: list[Row], x: str, y: str, by: str, *, xlabel: str, ylabel: str, log: Scale = "") -> Axes:
    """Draw y against x, with a line for each value of the field `by`. `log` names the axes with a log scale."""
    _, axes = pyplot.subplots(figsize=(7, 3.6), dpi=90, layout="constrained")
    # Seven marks, four kinds of dashes and ten colours make 140 styles before one repeats.
    names = dict.fromkeys(row[by] for row in rows)
    for name, mark, dashes in zip(names, cycle("os^DvPX"), cycle(["-", "--", ":", "-."])):
        points = sorted((row[x], row[y]) for row in rows if row[by] == name)
        axes.plot(*zip(*points), mark + dashes, label=str(name), markersize=4)
    if "x" in log:
        axes.set_xscale("log", base=2)
    if "y" in log:
        axes.set_yscale("log")
        axes.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_minor_locator(ticker.NullLocator())
    else:
        axes.set_ylim(bottom=0)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:,.8g}")
    axes.set(xlabel=xlabel, ylabel=ylabel)
    axes.grid(alpha=0.3)
    axes.legend(title=by, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return axes


def plot(rows: list[Row], x: str, y: str, by: str, *, xlabel: str, ylabel: str, log: Scale = "") -> None:
    """Show a chart."""
    chart(rows, x, y, by, xlabel=xlabel, ylabel=ylabel, log=log)
    pyplot.show()
