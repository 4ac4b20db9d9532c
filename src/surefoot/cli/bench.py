"""The commands under `surefoot bench`."""

from typing import Annotated

import typer

from surefoot.cli import audit

app = typer.Typer(help="Measure surefoot beside selector scripts.", no_args_is_help=True)
app.command()(audit.faults)

Json = Annotated[bool, typer.Option("--json", help="Print JSON on stdout.")]


@app.command()
def speed(
    rows: Annotated[int, typer.Option(min=20, max=10_000, help="Rows for each side.")] = 100,
    as_json: Json = False,
) -> None:
    """Time and memory for each row, beside a Playwright script."""
    from surefoot.cli import lab

    raise typer.Exit(lab.speed(rows, as_json=as_json))
