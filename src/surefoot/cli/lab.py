"""`surefoot demo` and `surefoot bench`."""

import json
import tempfile
from dataclasses import asdict
from pathlib import Path

from surefoot.cli.authoring import summary_text
from surefoot.cli.running import describe
from surefoot.cli.terminal import progress
from surefoot.lab import demo as story
from surefoot.lab import sheet_speed
from surefoot.lab import speed as timing
from surefoot.replay.result import Heal, Result
from surefoot.workflow.model import Workflow


def demo() -> int:
    folder = Path(tempfile.mkdtemp(prefix="surefoot-demo-"))
    heals: set[Heal] = set()
    as_reported = False
    for event in story.demo(folder):
        match event:
            case str():
                print(f"\n{event}", flush=True)
            case Workflow():
                print(summary_text(event), flush=True)
            case Result():
                print(describe(event, heals), flush=True)
            case story.Truth(found, as_reported, report):
                print("\nThe clinic's database now holds these new encounters:")
                for number, (patient, kind, note) in zip(found.record_numbers, found.added, strict=True):
                    print(f"  {number}  {patient:<15} {kind}  {note}")
                print(f"Other changes: {', '.join(found.other) or 'none'}.")
                print(f"\nThe report, with a screenshot of each row that needs a person: {report.as_uri()}")
    print(f"The workflow, the sheet and the database are in {folder}")
    return 0 if as_reported else 1


def speed(rows: int, *, as_json: bool) -> int:
    with tempfile.TemporaryDirectory() as folder, progress(rows) as advance:
        result = timing.measure(Path(folder), rows, advance)
    ours, theirs = result.surefoot, result.script
    table = [
        ("Seconds a row, p50", ours.p50, theirs.p50),
        ("Seconds a row, p95", ours.p95, theirs.p95),
        ("First row, with sign-in", ours.first_row, theirs.first_row),
        (f"A step on {timing.LONG_LIST:,} rows", ours.long_list_step, theirs.long_list_step),
    ]
    if as_json:
        print(json.dumps(asdict(result) | {"ratio": ours.p50 / theirs.p50}))
    else:
        print(f"{result.rows} rows each, interleaved. {result.machine}.\n")
        print(f"{'':<34}{'surefoot':>9}{'script':>9}{'ratio':>7}")
        for title, one, other in table:
            print(f"{title:<34}{one:>9.3f}{other:>9.3f}{one / other:>7.2f}")
        for row, megabytes in ours.megabytes.items():
            print(f"{f'Browser and driver MB, row {row}':<34}{megabytes:>9}{theirs.megabytes[row]:>9}")
        python = ", ".join(f"{megabytes} MB at row {row}" for row, megabytes in result.python_megabytes.items())
        print(f"\nPython, shared by both sides and the clinic: {python}.")
        print(f"surefoot --help: {result.help_seconds:.2f} s.")
        for size, milliseconds in result.check_milliseconds.items():
            print(f"The check and the ledger, with {size:,} records: {milliseconds:.1f} ms a row.")
        for kind, (seconds, megabytes) in result.sheets.items():
            print(f"Reading {sheet_speed.ROWS:,} rows of {kind}: {seconds:.1f} s, {megabytes} MB.")
        print(f"By the database, every row was written once and nothing else: {'yes' if result.all_written else 'NO'}.")
    return 0 if result.all_written else 1
