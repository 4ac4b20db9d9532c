"""Writes the files of a report that may be shared. They hold no text from the agent or from the app."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from surefoot.audit.caps import money
from surefoot.audit.cases import TROUBLES
from surefoot.audit.report import anonymity
from surefoot.audit.report.findings import FILE, Findings
from surefoot.audit.score import Run
from surefoot.errors import SurefootError

LOGS = "private-logs"
PAGE = "report.html"
_TEMPLATED = ("report.md", "chart.svg", PAGE)


def percent(rate: float | None) -> str:
    return "n/a" if rate is None else f"{rate:.1%}"


def claim_text(run: Run) -> str:
    if run.claim is None:
        return f"none ({run.ending})"
    return "success" if run.claim else "failure"


_TEMPLATES = Environment(
    loader=PackageLoader("surefoot.audit.report", ""),
    autoescape=select_autoescape(("html", "svg")),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters |= {"money": money, "percent": percent, "claim": claim_text}


def filled(template: str, findings: Findings, **more: object) -> str:
    cases: dict[str, list[Run]] = {}
    for run in findings.runs:
        cases.setdefault(run.case.name, []).append(run)
    context = {"findings": findings, "totals": findings.totals, "cases": cases, "troubles": TROUBLES}
    return _TEMPLATES.get_template(template).render(context | more)


def render(findings: Findings) -> dict[str, str]:
    """The text of each file, by its name."""
    return {name: filled(name, findings) for name in _TEMPLATED} | {FILE: findings.as_json()}


def refuse_to_overwrite(out: Path) -> None:
    with writing(out):
        if found := [name for name in (FILE, *_TEMPLATED, LOGS) if (out / name).exists()]:
            raise SurefootError(
                f"{out} has a {found[0]} already. Give another folder with -o, or add --resume to go on with it."
            )


def prepare_folder(out: Path) -> None:
    with writing(out):
        (out / LOGS).mkdir(mode=0o700, parents=True, exist_ok=True)


def write(out: Path, findings: Findings) -> None:
    files = render(findings)
    for name, text in files.items():
        anonymity.refuse_vendor_names(name, text)
    with writing(out):
        for name, text in files.items():
            # A kill must not leave half a report, which could not be resumed.
            (draft := out / LOGS / f"{name}.new").write_text(text, encoding="utf-8")
            draft.replace(out / name)


@contextlib.contextmanager
def writing(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SurefootError(f"Cannot write to {out}: {error.strerror}. Give another folder with --out.") from None
