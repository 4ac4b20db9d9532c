"""Pure functions that give a run's totals, and the sentences of its verdict, from its raw rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from surefoot.audit.score import wilson
from surefoot.bench.arms import SCRIPTS, TITLES
from surefoot.bench.drift import Run
from surefoot.bench.generated.play import Played
from surefoot.bench.report.results import Results
from surefoot.bench.speed.workers import WORKERS

MAX_TIME_RATIO = {"browser": 0.5, "pixels": 2.5}
"""The aims, as multiples of the name-filtered script's time."""
MIN_FINISHED = {"browser": 0.98, "pixels": 0.9}
MIN_SCALING = 3.6
MAX_MEGABYTES_A_WORKER = 80


def share(count: int, total: int) -> str:
    low, high = wilson(count, total)
    return f"{count:,} of {total:,}" + (f" ({count / total:.1%}; {low:.1%} to {high:.1%})" if total else "")


def runs_of(runs: Sequence[Run], suite: str, arm: str, drift: str | None = None) -> list[Run]:
    return [run for run in runs if (run.suite, run.arm) == (suite, arm) and drift in (None, run.drift)]


def cell(runs: Sequence[Run]) -> str:
    def described(run: Run) -> str:
        said = f"said {run.said}, {run.heals} healed" if run.heals else f"said {run.said}"
        return f"**wrong action** on {run.hit} ({said})" if run.hit else f"{run.outcome} ({said})"

    return "; ".join(f"{count} × {text}" for text, count in Counter(map(described, runs)).items())


def _drifts_of(runs: Iterable[Run]) -> list[str]:
    return list(dict.fromkeys(f"`{run.drift or 'clean'}`" for run in runs))


def needing_maintenance(runs: Sequence[Run]) -> list[str]:
    return _drifts_of(run for run in runs if run.needs_maintenance)


@dataclass(frozen=True)
class Generated:
    trials: Sequence[Played]

    def count(self, attribute: str) -> int:
        return sum(getattr(trial, attribute) for trial in self.trials)

    def finishing(self, expected: str) -> tuple[int, int]:
        """Of the trials with this expected result: how many finished, and how many there are."""
        trials = [trial for trial in self.trials if trial.expected == expected]
        return sum(trial.finished for trial in trials), len(trials)

    @property
    def lost(self) -> list[Played]:
        return [trial for trial in self.trials if not trial.is_right]


def generated(results: Results) -> dict[str, Generated]:
    by_arm = {
        arm: [trial for trial in results.generated if trial.pixels == (arm == "pixels")] for arm in MAX_TIME_RATIO
    }
    return {arm: Generated(trials) for arm, trials in by_arm.items() if trials}


def verdict(results: Results) -> Iterator[str]:
    for arm in results.speed.sides:
        runs = runs_of(results.runs, "matrix", arm)
        wrong = _drifts_of(run for run in runs if run.outcome == "wrong action")
        upkeep = needing_maintenance(runs)
        wrote = f"wrote to a wrong record on {', '.join(wrong)}" if wrong else "never wrote to a wrong record"
        needs = f"needs maintenance for {', '.join(upkeep)}" if upkeep else "needs no maintenance"
        yield f"{TITLES[arm]}: in {len(runs)} runs of the matrix it {wrote}, and it {needs}."
    for arm, group in generated(results).items():
        wrong_writes, false_successes = group.count("wrong_write"), group.count("false_success")
        bound = wilson(max(wrong_writes, false_successes), len(group.trials))[1]
        done, doable = group.finishing("finish")
        yield (
            f"{TITLES[arm]}: in {len(group.trials):,} generated trials, {wrong_writes} wrong writes and "
            f"{false_successes} false successes (each rate is below {bound:.2%} with 95% confidence). "
            f"It finished {done / max(doable, 1):.1%} of the doable ones, "
            f"which {_meets_or_misses(done >= MIN_FINISHED[arm] * doable)} {MIN_FINISHED[arm]:.0%}."
        )
    for arm in _surefoot_arms(results):
        ratio = results.speed.ratio(arm)
        yield (
            f"{TITLES[arm]}: a clean row takes {ratio:.2f} times as long as the name-filtered script's, "
            f"which {_meets_or_misses(ratio <= MAX_TIME_RATIO[arm])} {MAX_TIME_RATIO[arm]:g}."
        )
    if (speed := results.speed).variants:
        yield (
            f"With no short cut, a row in the browser takes {speed.ratio('every step'):.2f} times as long as that "
            f"script's. With it, a row takes {speed.ratio('browser', 'by address'):.2f} times as long as that of a "
            "script with the same short cut."
        )
    if speed.without_pauses:
        yield (
            "Those rows each follow a pause, in which the other arms run. With none, as in a batch, a row in the "
            f"browser takes {speed.ratio_without_pauses('browser'):.2f} times as long as the name-filtered script's."
        )
    ratio, megabytes = results.workers.ratio, results.workers.megabytes_a_worker
    yield (
        f"{WORKERS} workers reach {ratio:.2f} times the rate of one, "
        f"which {_meets_or_misses(ratio >= MIN_SCALING)} {MIN_SCALING}. Each further one adds {megabytes} MB, "
        f"which {_meets_or_misses(megabytes <= MAX_MEGABYTES_A_WORKER)} {MAX_MEGABYTES_A_WORKER}."
    )


def _surefoot_arms(results: Results) -> list[str]:
    return [arm for arm in results.speed.sides if arm not in SCRIPTS]


def _meets_or_misses(met: bool) -> str:
    return "meets the aim of" if met else "**misses** the aim of"


def losses(results: Results) -> Iterator[str]:
    """Wherever the name-filtered script did better than surefoot."""
    sides = results.speed.sides
    for arm in _surefoot_arms(results):
        for suite, title in ("matrix", "matrix"), ("schedule", "schedule"), ("taught", "schedule after teaching"):
            ours = needing_maintenance(runs_of(results.runs, suite, arm))
            theirs = needing_maintenance(runs_of(results.runs, suite, "by name"))
            if lost := [drift for drift in ours if drift not in theirs]:
                yield f"{TITLES[arm]} did not always finish {', '.join(lost)} in the {title}, and the script did."
        side, script = sides[arm], sides["by name"]
        for what, one, other, unit in (
            ("a clean row", side.p50, script.p50, "s"),
            ("start-up and the first row", side.start_up + side.first_row, script.start_up + script.first_row, "s"),
            ("memory", max(side.megabytes.values()), max(script.megabytes.values()), "MB"),
        ):
            if one > other:
                yield f"{TITLES[arm]} takes more for {what}: {one:.3g} {unit} against {other:.3g}."
