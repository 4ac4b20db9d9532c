"""The arguments and options that several commands have."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The workflow's folder.", show_default=False)]
Attach = Annotated[
    str | None, typer.Option(metavar="CDP_URL", help="Use your own running Chromium, such as http://127.0.0.1:9222.")
]
Database = Annotated[
    str | None,
    typer.Option(metavar="URL", help="The app's database, which is only read: sqlite:///app.db, postgresql://..."),
]
Api = Annotated[
    str | None, typer.Option(metavar="URL", help="The collection that the task changes, in the app's JSON API.")
]
LedgerUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="Where rows' outcomes are kept. Default: SQLite, in the folder.")
]
BatchName = Annotated[
    str | None, typer.Option(metavar="NAME", help="Each batch writes a row once, so a new name repeats it on purpose.")
]
Url = Annotated[str | None, typer.Option(metavar="TARGET", help="The app's URL or screen, if not as recorded.")]
Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="How long one step, or the check after a commit, may wait.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON lines on stdout.")]
Rows = Annotated[Path | None, typer.Option(metavar="FILE", help="CSV, xlsx, xls or ods, with a column per input.")]
Rate = Annotated[float | None, typer.Option(metavar="ROWS", help="At most this many rows a minute, over all workers.")]
EqualRows = Annotated[
    Literal["once", "each"] | None,
    typer.Option(help="Whether equal rows are written once, or each is meant. Default: asks at a terminal, else once."),
]


def inputs_option(help: str) -> object:
    return typer.Option("--input", metavar="NAME=VALUE", help=f"{help} Repeat it for each input.")
