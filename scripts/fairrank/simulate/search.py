"""Searches for the minimum account count at which an attack succeeds. Each evaluation costs a ranking."""

import math
from collections.abc import Callable
from typing import NamedTuple

_RELATIVE_TOLERANCE = 0.02
_SCAN_GROWTH_RATE = 0.25


class Outcome(NamedTuple):
    """`margin` only guides the search. It should be about linear in the account count, and 0 at success."""

    is_success: bool
    margin: float


def find_min_accounts(
    run_attack: Callable[[int], Outcome], baseline: Outcome, initial_count: int, max_count: int
) -> int | None:
    """Return an account count that succeeded, where one fewer, or at most 2% fewer, failed.

    Return None if `max_count` fails. `baseline` is the outcome with no accounts. Success must be monotonic.
    """
    if baseline.is_success:
        return 0
    outcomes = {0: baseline}
    lower_bound, upper_bound = 0, None
    account_count = min(max(initial_count, 1), max_count)
    while lower_bound < max_count:
        outcomes[account_count] = run_attack(account_count)
        if outcomes[account_count].is_success:
            upper_bound = account_count
        else:
            lower_bound = account_count
        if upper_bound is not None and upper_bound - lower_bound <= _compute_tolerance(upper_bound):
            return upper_bound
        account_count = _select_next_count(outcomes, lower_bound, upper_bound, max_count)
    return None


def find_first_success(run_attack: Callable[[int], Outcome], min_count: int, max_count: int) -> int | None:
    """Scan from `min_count` to `max_count` in steps of up to 25%. Success need not be monotonic."""
    account_count = min_count
    while account_count <= max_count:
        if run_attack(account_count).is_success:
            return account_count
        step = max(1, int(_SCAN_GROWTH_RATE * account_count))
        account_count = min(account_count + step, max(max_count, account_count + 1))
    return None


def _select_next_count(
    outcomes: dict[int, Outcome], lower_bound: int, upper_bound: int | None, max_count: int
) -> int:
    """Use the secant method, with geometric bisection as the fallback."""
    (previous_count, previous), (last_count, last) = list(outcomes.items())[-2:]
    slope = (last.margin - previous.margin) / (last_count - previous_count)
    root = last_count - last.margin / slope if slope > 0 else math.nan
    # A long search bisects at every second step, so that it converges even if the margin is far from linear.
    is_secant_step = len(outcomes) < 6 or len(outcomes) % 2 == 1
    if is_secant_step and math.isfinite(root) and lower_bound <= root <= (upper_bound or math.inf):
        # Evaluate the other side of the root, to bracket it.
        account_count = math.ceil(root) - last.is_success
    else:
        account_count = (
            round(math.sqrt(max(lower_bound, 1) * upper_bound)) if upper_bound else lower_bound * 4
        )
    return min(
        max(account_count, lower_bound + _compute_tolerance(lower_bound)),
        upper_bound - _compute_tolerance(upper_bound) if upper_bound else max_count,
    )


def _compute_tolerance(account_count: int) -> int:
    return max(1, math.floor(_RELATIVE_TOLERANCE * (account_count - 1)))
