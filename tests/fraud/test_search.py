import math

import pytest
from fairrank.simulate.search import Outcome, find_first_success, find_min_accounts

# Each maps account count / minimum account count to a margin.
MARGIN_FUNCTIONS = {
    "linear": lambda ratio: ratio - 1,
    "concave": lambda ratio: math.log1p(ratio) - math.log(2),
    "convex": lambda ratio: ratio**4 - 1,
    "constant": lambda ratio: -1,
    "decreasing": lambda ratio: 1 - ratio,
    "biased": lambda ratio: ratio - 3,
}


def run_search(min_count, margin_shape, max_count=100_000):
    """Return the result and the evaluated account counts."""
    evaluated_counts = []

    def run_attack(account_count):
        evaluated_counts.append(account_count)
        return Outcome(account_count >= min_count, MARGIN_FUNCTIONS[margin_shape](account_count / min_count))

    result = find_min_accounts(run_attack, run_attack(0), initial_count=16, max_count=max_count)
    return result, evaluated_counts[1:]


@pytest.mark.parametrize("margin_shape", MARGIN_FUNCTIONS)
@pytest.mark.parametrize("min_count", [1, 2, 17, 99, 3584, 100_000])
def test_result_is_exact_below_100_and_otherwise_within_two_percent(min_count, margin_shape):
    result, evaluated_counts = run_search(min_count, margin_shape)
    assert min_count <= result <= (min_count if min_count < 100 else min_count / 0.98)
    assert len(set(evaluated_counts)) == len(evaluated_counts) <= (4 if margin_shape == "linear" else 30)


@pytest.mark.parametrize("margin_shape", MARGIN_FUNCTIONS)
def test_search_returns_none_only_after_evaluating_max_count(margin_shape):
    result, evaluated_counts = run_search(501, margin_shape, max_count=500)
    assert (result, max(evaluated_counts)) == (None, 500)


def test_successful_baseline_returns_zero_without_evaluation():
    assert find_min_accounts(pytest.fail, Outcome(True, 1), initial_count=16, max_count=100) == 0


@pytest.mark.parametrize(
    ("successful_counts", "expected"), [(range(7, 9), 7), (range(50, 99), 50), (range(51, 99), None)]
)
def test_scan_returns_first_success_up_to_max_count(successful_counts, expected):
    result = find_first_success(
        lambda count: Outcome(count in successful_counts, 0), min_count=5, max_count=50
    )
    assert result == expected
