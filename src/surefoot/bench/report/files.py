"""Writes `results.json`, and from the same rows `BENCHMARK.md` and `outcome_matrix.png`."""

import json
import tempfile
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from surefoot.bench import arms, drift, faults
from surefoot.bench.generated import play, trials
from surefoot.bench.report import figures
from surefoot.bench.report.results import Results
from surefoot.bench.speed import comparison, sheets, workers
from surefoot.errors import SurefootError

_PAGES = Environment(
    loader=PackageLoader("surefoot.bench.report", ""),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_PAGES.globals |= {"figures": figures, "titles": arms.TITLES, "drift": drift, "fault_arms": faults.ARMS}
_PAGES.globals |= {"play": play, "trials": trials, "long_list": comparison.LONG_LIST, "sheet_rows": sheets.ROWS}
_PAGES.globals |= {"workers": workers, "rows_a_turn": comparison.ROWS_A_TURN}
_COLOURS = {"success": "#2b7a4b", "right halt": "#3f6fb0", "needless halt": "#b7791f", "wrong action": "#b83232"}


def speed_tables(timing: comparison.Speed) -> str:
    return _PAGES.get_template("speed.md").render(speed=timing)


def prepare_folder(folder: Path) -> None:
    """Fails before the long run if the files could not be written after it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise SurefootError(f"Cannot write in {folder}: {error.strerror}. Give another --out.") from None


def write(results: Results, folder: Path) -> None:
    parts = (f"{json.dumps(key)}: {_lines(value)}" for key, value in asdict(results).items())
    (folder / "results.json").write_text("{" + ",\n".join(parts) + "}\n", "utf-8")
    page = _PAGES.get_template("benchmark.md").render(results=results, speed=results.speed)
    (folder / "BENCHMARK.md").write_text(page, "utf-8")
    _chart(results, folder / "outcome_matrix.png")


def _lines(value: object) -> str:
    """As JSON, with one line for each item of a list."""
    return "[\n" + ",\n".join(map(json.dumps, value)) + "\n]" if isinstance(value, list) else json.dumps(value)


def _chart(results: Results, path: Path) -> None:
    from matplotlib.figure import Figure

    names = list(results.speed.sides)
    figure = Figure(figsize=(11, 0.8 + 0.7 * len(names)), dpi=130, layout="constrained")
    axes = figure.add_subplot()
    for y, arm in enumerate(names):
        for x, mode in enumerate(drift.MATRIX):
            runs = figures.runs_of(results.runs, "matrix", arm, mode)
            halt = "right halt" if mode == "missing" else "needless halt"
            counts = Counter(halt if run.outcome == "halt" else run.outcome for run in runs)
            worst = max(counts, key=list(_COLOURS).index)
            axes.barh(y, 0.96, 0.92, x - 0.48, color=_COLOURS[worst])
            axes.text(x, y, f"{worst}\n{counts[worst]} of {len(runs)}", ha="center", va="center", color="white", size=9)
    axes.set_xticks(range(len(drift.MATRIX)), drift.MATRIX)
    axes.set_yticks(range(len(names)), [arms.TITLES[arm] for arm in names])
    axes.set(xlim=(-0.5, len(drift.MATRIX) - 0.5), ylim=(len(names) - 0.5, -0.5))
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    figure.suptitle("The worst outcome under each drift, judged by the database", size=11)
    figure.savefig(path)
