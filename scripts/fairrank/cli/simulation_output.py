"""Prints the results of `fairrank simulate`."""

from fairrank.cli import terminal
from fairrank.formatting import escape_control_characters
from fairrank.simulate.attacks import Attack
from fairrank.simulate.costs import Cost, TargetCosts
from fairrank.simulate.targets import Target


def print_method_start(target: Target, method: str) -> None:
    terminal.print_info(f"Trying to {_format_objective(target)} under {method}.")


def print_target_costs(costs: TargetCosts, has_timestamps: bool) -> None:
    target = costs.target
    average = "" if target.average_score is None else f", which average {target.average_score:.2f}"
    heading = (
        f"Fake accounts needed to {_format_objective(target)}. It has {target.vote_count:,} votes{average}."
    )
    terminal.stdout.print(escape_control_characters(heading), style="bold", soft_wrap=True)
    _print_min_costs(costs.min_costs, has_timestamps)
    if costs.evasion_costs:
        _print_evasion_costs(costs.evasion_costs, costs.max_age_days)


def _print_min_costs(min_costs: dict[str, dict[int, Cost]], has_timestamps: bool) -> None:
    table = terminal.create_table("Method", "Days old", "Other votes of the cheapest attack")
    table.add_column("Accounts", justify="right")
    for method, costs in min_costs.items():
        ages_days = sorted(costs)
        distinct_costs = {(cost.attack, cost.account_count, cost.account_limit) for cost in costs.values()}
        is_age_independent = not has_timestamps or len(distinct_costs) == 1 < len(costs)
        for age_days in ages_days[:1] if is_age_independent else ages_days:
            cost = costs[age_days]
            table.add_row(
                method,
                "any" if is_age_independent else str(age_days),
                "" if cost.account_count is None else _format_other_votes(cost.attack),
                _format_cost(cost),
            )
    terminal.stdout.print(table, "")


def _print_evasion_costs(evasion_costs: dict[str, list[Cost]], max_age_days: int) -> None:
    age_clause = f", by accounts up to {max_age_days} days old" if max_age_days else ""
    terminal.stdout.print(f"With slower or milder votes{age_clause}:")
    table = terminal.create_table("Other votes", "Over days", "Score")
    for variant in evasion_costs:
        table.add_column(variant, justify="right")
    for costs in zip(*evasion_costs.values(), strict=True):
        attack = costs[0].attack
        attack_cells = _format_other_votes(attack), str(attack.duration_days or 1), f"{attack.score:g}"
        table.add_row(*attack_cells, *map(_format_cost, costs))
    terminal.stdout.print(table, "")


def _format_objective(target: Target) -> str:
    name = f"{target.item_id} ({target.title})" if target.title else target.item_id
    collection_clause = "" if target.collection_id == "default" else f" of {target.collection_id}"
    verb, preposition = ("push", "into") if target.is_push else ("sink", "out of")
    return f"{verb} {name} {preposition} the top {target.top_count}{collection_clause}"


def _format_other_votes(attack: Attack) -> str:
    filler_kind = "bandwagon" if attack.is_bandwagon else "random"
    counts = {filler_kind: attack.filler_count, "rivals": attack.rival_count}
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count) or "none"


def _format_cost(cost: Cost) -> str:
    if cost.account_count is None:
        return f"> {cost.account_limit:,}"
    return f"{'at most ' if cost.is_upper_bound else ''}{cost.account_count:,}"
