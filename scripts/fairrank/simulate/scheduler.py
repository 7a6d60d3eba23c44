"""Runs the cost estimates of several targets, concurrently if memory allows."""

import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event

from fairrank.simulate.costs import CostEstimator, TargetCosts
from fairrank.simulate.sandbox import Sandbox
from fairrank.simulate.targets import Target

# Ranking a small input is mostly query planning, which is single-threaded. DuckDB parallelizes a large one.
_MAX_CONCURRENT_ROW_COUNT = 1_000_000


def estimate_target_costs(
    sandbox: Sandbox,
    targets: Sequence[Target],
    ages_days: Sequence[int],
    max_fake_votes: int,
    on_method_start: Callable[[Target, str], None],
) -> Generator[TargetCosts, None, None]:
    """Yield results in the order of `targets`. Close the generator before `sandbox`, to stop its threads."""
    cancel_event = Event()

    def estimate_costs(target_sandbox: Sandbox, target: Target) -> TargetCosts:
        estimator = CostEstimator(target_sandbox, target, ages_days, max_fake_votes, cancel_event)
        return estimator.estimate_costs(on_method_start)

    # The memory limit applies to each database, so two together could exceed it.
    if sandbox.real_row_count > _MAX_CONCURRENT_ROW_COUNT or os.environ.get("FAIRRANK_MEMORY_LIMIT"):
        yield from (estimate_costs(sandbox, target) for target in targets)
        return
    with ExitStack() as stack:
        sandboxes = [sandbox, *(stack.enter_context(sandbox.open_copy()) for _ in targets[1:])]
        executor = stack.enter_context(ThreadPoolExecutor(len(targets)))
        stack.callback(cancel_event.set)
        yield from executor.map(estimate_costs, sandboxes, targets)
