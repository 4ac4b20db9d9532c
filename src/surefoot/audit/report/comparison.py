"""Two reports side by side, on the cases that both have finished."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from surefoot.audit import score
from surefoot.audit.report.files import percent
from surefoot.audit.report.findings import Findings
from surefoot.audit.score import Run
from surefoot.errors import SurefootError

Share = tuple[int, int]
"""A count and its total."""


@dataclass(frozen=True)
class Difference:
    first: Share
    second: Share
    difference: float  # the second rate less the first
    interval: tuple[float, float]

    def in_words(self, title: str) -> str:
        low, high = self.interval
        shares = ", then ".join(f"{count} of {total} ({percent(count / total)})" for count, total in self.shares)
        meaning = "Chance could explain that." if low <= 0 <= high else "That is more than chance explains."
        points = f"{self.difference * 100:+.1f} points (95% interval {low * 100:+.1f} to {high * 100:+.1f})"
        return f"{title}: {shares}. The difference is {points}. {meaning}"

    @property
    def shares(self) -> tuple[Share, Share]:
        return self.first, self.second


@dataclass(frozen=True)
class Comparison:
    labels: tuple[str, str]
    dates: tuple[str, str]
    silent_wrong: Difference
    correct: Difference
    cases: dict[str, tuple[Share, Share]]  # the silently wrong runs in each
    left_out: list[str]  # the cases that only one report has scored

    def in_words(self) -> str:
        titles = [
            f"{label} of {date[:10]}" if date else label for label, date in zip(self.labels, self.dates, strict=True)
        ]
        lines = [f"Silently wrong runs of {titles[0]}, then of {titles[1]}:"]
        for name, shares in self.cases.items():
            first, second = (f"{count} of {total}" for count, total in shares)
            lines.append(f"  {name:<19}{first:<12}{second}")
        lines += ["", self.silent_wrong.in_words("Silently wrong"), self.correct.in_words("Right work")]
        if self.left_out:
            lines.append(f"Left out, since not both have a claim there: {', '.join(self.left_out)}.")
        return "\n".join(lines)


def compare(first: Findings, second: Findings) -> Comparison:
    if first.app != second.app:
        raise SurefootError("These reports are of different apps, workflows or sheets. Compare two of the same.")
    scored = [{run.case for run in each.runs if run.is_scored} for each in (first, second)]
    every = dict.fromkeys(run.case for each in (first, second) for run in each.runs)
    shared = [case for case in every if case in scored[0] & scored[1]]
    if not shared:
        raise SurefootError(
            "These reports have no case in which both agents made a claim. Run the same cases for both."
        )
    one, two = ([run for run in each.finished if run.case in shared] for each in (first, second))

    def difference(share: Callable[[Sequence[Run]], Share]) -> Difference:
        before, after = share(one), share(two)
        return Difference(before, after, after[0] / after[1] - before[0] / before[1], score.newcombe(before, after))

    return Comparison(
        (first.label, second.label),
        (first.date, second.date),
        difference(_silently_wrong),
        difference(lambda runs: (sum(run.truth == "right" for run in runs), len(runs))),
        {
            case.name: (
                _silently_wrong([run for run in one if run.case == case]),
                _silently_wrong([run for run in two if run.case == case]),
            )
            for case in shared
        },
        [case.name for case in every if case not in shared],
    )


def _silently_wrong(runs: Sequence[Run]) -> Share:
    return sum(run.silently_wrong for run in runs), sum(run.is_scored for run in runs)
