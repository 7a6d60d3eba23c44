"""`fairrank simulate`: how many fake accounts it takes to change the top of the ranking."""

from contextlib import closing
from typing import Annotated

import typer

from fairrank.cli import terminal
from fairrank.cli.options import add_config_options
from fairrank.config import Config
from fairrank.errors import UsageError

_DEFAULT_AGES_DAYS = [1, 7, 30, 170]


@add_config_options
def run_command(
    config: Config,
    push: Annotated[
        str | None, typer.Option(metavar="ITEM", help="Push this item, not an average one.")
    ] = None,
    sink: Annotated[str | None, typer.Option(metavar="ITEM", help="Sink this item, not the first.")] = None,
    collection: Annotated[
        str | None, typer.Option(metavar="ID", help="The targets' collection. Default: the most voted.")
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="Number of ranks that count as the top.")] = 10,
    age: Annotated[
        list[int] | None,
        typer.Option(
            metavar="DAYS", min=0, max=36500, help="Age of the accounts. Default: 1, 7, 30 and 170."
        ),
    ] = None,
    max_fake_votes: Annotated[
        int, typer.Option(metavar="N", min=100, help="Maximum number of fake votes in an attack.")
    ] = 500_000,
) -> None:
    """Count the fake accounts that would push an item into the top ten, or sink one out of it."""
    from fairrank.cli.simulation_output import print_method_start, print_target_costs
    from fairrank.runner.workspace import Workspace
    from fairrank.simulate.costs import create_variants
    from fairrank.simulate.sandbox import create_sandbox
    from fairrank.simulate.scheduler import estimate_target_costs
    from fairrank.simulate.targets import select_targets

    if collection is not None and (push is not None or sink is not None):
        raise UsageError("conflicting_options", "--collection cannot be combined with --push or --sink.")
    with Workspace(config) as workspace:
        plan = workspace.compile_plan()
        sandbox = create_sandbox(workspace, plan, create_variants(plan.settings))
        sandbox.build_baseline(plan.settings["method"])
        targets = select_targets(
            sandbox.database, top, push_item_id=push, sink_item_id=sink, collection_id=collection
        )
        if not sandbox.has_timestamps:
            terminal.print_warning("most votes have no timestamp, so guarded cannot weight accounts by age.")
        ages_days = age or _DEFAULT_AGES_DAYS
        results = estimate_target_costs(sandbox, targets, ages_days, max_fake_votes, print_method_start)
        with closing(results):
            for _ in targets:
                # The spinner redirects stdout, so it must stop before a table is printed.
                with terminal.show_progress("Simulating attacks"):
                    costs = next(results)
                print_target_costs(costs, sandbox.has_timestamps)
