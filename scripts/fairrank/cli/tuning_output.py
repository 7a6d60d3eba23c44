"""Prints the results of `fairrank tune`."""

from collections.abc import Iterator

from fairrank.cli import terminal
from fairrank.tune.backtest import Backtest
from fairrank.tune.discount import Discount, DiscountFit
from fairrank.tune.prior import PriorFit


def print_backtest(backtest: Backtest) -> None:
    split = backtest.split
    _print_lines(
        f"Ranked the {split.training_vote_count:,} votes up to {split.training_end:%Y-%m-%d %H:%M} UTC, "
        f"chose m on the next {split.validation_vote_count:,}, "
        f"and measured on the last {split.test_vote_count:,}.\n"
    )
    _print_error_table(backtest.prior_fit, backtest.current_settings["prior_votes"])
    _print_lines(
        "The error is the root mean square of a later vote less its item's rating. m is prior_votes.\n",
        *_describe_prior_fit(backtest.prior_fit),
        *_describe_discount_fit(backtest.discount_fit),
    )
    if not backtest.recommended_settings:
        _print_lines("\nKeep your settings.")
        return
    _print_lines("\nPaste under `vars:` in dbt_project.yml, or into a --config file:\n")
    for name, value in backtest.recommended_settings.items():
        _print_lines(f"fairrank_{name}: {value if isinstance(value, str) else format(value, 'g')}")


def _print_lines(*lines: str) -> None:
    terminal.stdout.print(*lines, sep="\n", soft_wrap=True)


def _print_error_table(fit: PriorFit, current_prior_votes: object) -> None:
    table = terminal.create_table("Method")
    for header in (f"Error, m = {current_prior_votes}", "Fitted m", "Error, fitted m"):
        table.add_column(header, justify="right")
    table.add_row("plain average", f"{fit.plain_average.test_error:.4f}")
    for method, best in fit.best_by_method.items():
        table.add_row(
            method,
            f"{fit.current_by_method[method].test_error:.4f}",
            "as set" if best.prior_votes is None else f"{best.prior_votes:g}",
            f"{best.test_error:.4f}",
        )
    terminal.stdout.print(table)


def _describe_prior_fit(fit: PriorFit) -> Iterator[str]:
    if not fit.recommended_settings:
        yield "No fitted m did better than yours on the last votes."
        return
    current_error = fit.current.test_error
    yield (
        f"Gain: the error falls from {current_error:.4f} to {fit.best.test_error:.4f}, by "
        f"{fit.gain / current_error:.2%} (give or take {fit.margin_of_error / current_error:.2%})."
        + (" That is within chance." if fit.gain < fit.margin_of_error else "")
    )
    if fit.current.method == "guarded" != fit.best.method:
        yield f"But {fit.best.method} is easier to game than guarded, which a backtest can't see."


def _describe_discount_fit(fit: DiscountFit | None) -> Iterator[str]:
    if fit is None:
        yield "The half-life wasn't fitted: that takes items with times (--items), and votes on them."
    elif not fit.is_significant:
        current = _format_discount(fit.current)
        yield f"No discount followed the later votes clearly better than yours ({current})."
    else:
        yield (
            f"Discount: {_format_discount(fit.best)} follows best how the rate of votes falls with age. The "
            f"timing of {fit.holdout_vote_count:,} later votes is {fit.likelihood_ratio - 1:.1%} likelier, "
            f"per vote, than under yours ({_format_discount(fit.current)})."
        )
        if fit.is_at_resolution_limit:
            yield "Attention may fade faster still: the times of the votes can't show a shorter half-life."


def _format_discount(discount: Discount) -> str:
    if discount.shape == "none":
        return "none"
    return f"{discount.shape} with a half-life of {discount.half_life_days:g} days"
