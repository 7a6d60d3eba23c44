"""`fairrank tune`: settings fitted to the user's own votes."""

from typing import Annotated

import typer

from fairrank.cli import terminal
from fairrank.cli.options import add_config_options
from fairrank.config import Config


@add_config_options
def run_command(
    config: Config,
    holdout: Annotated[
        float, typer.Option(metavar="SHARE", min=0.01, max=0.9, help="Fraction of the votes to hold out.")
    ] = 0.2,
) -> None:
    """Backtest the methods on your votes, and print the settings that predict later votes best."""
    from fairrank.cli.tuning_output import print_backtest
    from fairrank.tune.backtest import run_backtest

    with terminal.show_progress("Tuning"):
        backtest = run_backtest(config, holdout)
    print_backtest(backtest)
