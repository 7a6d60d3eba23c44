"""The `fairrank` command. A command imports DuckDB only when it runs, so that `--help` is fast."""

import io
import signal
import sys
from typing import Annotated

import typer

from fairrank.cli.commands import compare, explain, rank, refresh, report, simulate, status, tune
from fairrank.cli.errors import exit_on_error
from fairrank.cli.terminal import redirect_messages

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None)

for _name, _module in {
    "rank": rank,
    "explain": explain,
    "compare": compare,
    "tune": tune,
    "refresh": refresh,
    "report": report,
    "status": status,
    "simulate": simulate,
}.items():
    app.command(_name)(exit_on_error()(redirect_messages()(_module.run_command)))


def _print_version(is_requested: bool) -> None:
    if is_requested:
        from importlib.metadata import version

        typer.echo(f"fairrank {version('fairrank')}")
        raise typer.Exit


@app.callback()
def _parse_global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Rank user-rated items from a file of votes."""


def main() -> None:
    # SIGTERM then raises KeyboardInterrupt, so the temporary directory is still removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    app(prog_name="fairrank")
