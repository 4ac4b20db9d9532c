"""The commands under `surefoot bench`."""

import json
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from surefoot.cli import options
from surefoot.errors import SurefootError

app = typer.Typer(help="Measure surefoot beside selector scripts.", no_args_is_help=True)

Json = Annotated[bool, typer.Option("--json", help="Print JSON on stdout.")]
Rows = Annotated[int, typer.Option(min=20, max=10_000, help="Clean rows to time, for each arm.")]


def _need(module: str, extra: str) -> None:
    if not find_spec(module):
        raise SurefootError(f"This needs the extra `{extra}`. In surefoot's folder, run: pip install '.[{extra}]'")


@app.command()
def drift(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the three files go.")] = Path(),
    runs: Annotated[int, typer.Option(min=1, max=100, help="Runs of each drift, for each arm.")] = 5,
    rows: Rows = 100,
    trials: Annotated[int, typer.Option(min=0, max=100_000, help="Generated trials in the browser.")] = 200,
    pixel_trials: Annotated[int, typer.Option(min=0, max=100_000, help="Generated trials on pixels.")] = 50,
    seed: Annotated[int, typer.Option(min=0, help="The first trial's seed.")] = 0,
) -> None:
    """The whole benchmark. Writes BENCHMARK.md, results.json and outcome_matrix.png.

    Exits with 1 if surefoot wrote to a wrong record or claimed a false success under drift.
    """
    from surefoot.bench.report import figures, files, results

    _need("matplotlib", "bench")
    files.prepare_folder(out)
    with tempfile.TemporaryDirectory() as folder:
        plan = results.Plan(runs, rows, trials, pixel_trials, seed)
        measured = results.measure(Path(folder), plan, lambda part: print(f"{part}...", file=sys.stderr))
    files.write(measured, out)
    print(*figures.verdict(measured), f"The report: {out / 'BENCHMARK.md'}", sep="\n")
    raise typer.Exit(int(measured.promise_broken))


@app.command()
def trial(
    seed: Annotated[int, typer.Argument(min=0, help="As the report lists it.", show_default=False)],
    pixels: Annotated[bool, typer.Option("--pixels", help="On pixels, not in the browser.")] = False,
) -> None:
    """Play one generated trial alone, and keep its workflow and screenshot. Exits with 1 if it goes wrong."""
    from surefoot.bench.generated.play import play

    folder = Path(tempfile.mkdtemp(prefix="surefoot-trial-"))
    (played,) = play([seed], pixels=pixels, keep=folder)
    print(json.dumps(asdict(played) | {"right": played.is_right, "folder": str(folder)}, indent=1))
    raise typer.Exit(int(not played.is_right))


@app.command()
def faults(as_json: options.Json = False) -> None:
    """Silently wrong runs on nine faults, with and without the database.

    Exits with 1 if surefoot was silently wrong.
    """
    from surefoot.audit.cases import FAULT_CASES
    from surefoot.bench.faults import ARMS, count_silently_wrong, measure, promise_broken
    from surefoot.cli.terminal import progress

    cells = []
    with tempfile.TemporaryDirectory() as folder, progress(len(ARMS) * len(FAULT_CASES)) as advance:
        for cell in measure(Path(folder), FAULT_CASES):
            cells.append(cell)
            advance()
    wrong = count_silently_wrong(cells)
    if as_json:
        print(json.dumps({"faults": len(FAULT_CASES), "silent_wrong": wrong, "results": list(map(asdict, cells))}))
    else:
        texts = {}
        for cell in cells:
            mark = " *" if cell.silently_wrong else ""
            texts[cell.fault, cell.arm] = f"{cell.said}: {cell.truth}{mark}"
        print("What each reported: what the database shows.\n")
        _print_columns("Fault", ARMS.values())
        for case in FAULT_CASES:
            _print_columns(case.name, (texts[case.name, arm] for arm in ARMS))
        _print_columns("Silently wrong *", (f"{count} of {len(FAULT_CASES)}" for count in wrong.values()))
    raise typer.Exit(int(promise_broken(cells)))


def _print_columns(title: str, texts: Iterable[str]) -> None:
    print(f"{title:<18}{''.join(f'{text:<36}' for text in texts)}".rstrip())


@app.command()
def speed(rows: Rows = 100, as_json: Json = False) -> None:
    """Time and memory for each row, beside Playwright scripts. Exits with 1 if a row was not written as meant."""
    from surefoot.bench import arms
    from surefoot.bench.report.files import speed_tables
    from surefoot.bench.speed.comparison import measure
    from surefoot.cli.terminal import progress

    with tempfile.TemporaryDirectory() as folder, progress(rows) as advance:
        result = measure(Path(folder), arms.recorded(Path(folder)), rows, advance)
    ratios = {arm: result.ratio(arm) for arm in result.timed}
    if as_json:
        print(json.dumps(asdict(result) | {"ratios": ratios}))
    else:
        print(f"{result.machine}.\n\n{speed_tables(result)}")
    raise typer.Exit(int(not result.all_right))


@app.command()
def near_misses(
    trials: Annotated[int, typer.Option(min=1, max=100_000, help="Pairs of keys to draw and read.")] = 300,
    seed: Annotated[int, typer.Option(help="Makes the same trials again.")] = 1,
) -> None:
    """How often one key is taken for another on pixels, and how often the right one is refused."""
    _need("onnxruntime", "pixels")
    from surefoot.bench.near_misses import OPINIONS, accepted, measure, refused

    done = list(measure(trials, seed))
    for titles, table in (("Near miss accepted", "Trials"), accepted(done)), (("True key refused",), refused(done)):
        print(f"| {' | '.join((*titles, *OPINIONS))} |\n{'|---' * (len(titles) + len(OPINIONS))}|")
        for name, counts in table.items():
            print(f"| {name} | {' | '.join(map(str, counts))} |")
        print()


@app.command()
def simulate(
    histories: Annotated[int, typer.Option(min=1, max=100_000_000, help="How many to play.")] = 20_000,
    seed: Annotated[int, typer.Option(min=0, help="The first history's seed.")] = 0,
    guards: Annotated[
        bool, typer.Option("--guards", help="Switch each guard off in turn, and look for a violation.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Crashes, races and faults on a model app. Exits with 1 at a violation, or with --guards if a guard shows none."""
    from surefoot.bench.simulation import measure
    from surefoot.bench.simulation.guards import SWITCHES
    from surefoot.bench.simulation.scenario import scenario_of

    seeds = range(seed, seed + histories)
    if guards:
        counts = {guard: measure.histories_to_violation(guard, seeds) for guard in SWITCHES}
        lines = (f"| {guard} | {count or 'none found'} |" for guard, count in counts.items())
        print(json.dumps(counts) if as_json else "\n".join(["| Guard switched off | Histories |", "|---|---|", *lines]))
        raise typer.Exit(0 if all(counts.values()) else 1)
    total = measure.Tally()
    for part in measure.tallies_of(seeds):
        total.add(part)
        for found, violations in part.violations.items():
            again = f"To play it again: surefoot bench simulate --seed {found} --histories 1"
            print(scenario_of(found), *violations, again, sep="\n  ", file=sys.stderr)
    said = f"{total.histories:,} histories, {len(total.violations)} with a violation."
    print(
        json.dumps(asdict(total))
        if as_json
        else f"{said} Doable rows finished: {total.finished:,} of {total.doable:,}."
    )
    raise typer.Exit(1 if total.violations else 0)
