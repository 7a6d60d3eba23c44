"""Explains why one item ranks above another.

The tables here and the steps hold all the wording. The report embeds them, since it cannot store every pair.
"""

from fairrank.explain.labels import LEADERBOARDS, STEP_LABELS, Leaderboard
from fairrank.explain.marts import Row
from fairrank.explain.rules import Rule, render_first_match
from fairrank.explain.steps import build_steps_by_rank
from fairrank.formatting import format_score

_NAME_RULES = [
    Rule([("missing", "item.title")], "item {item.id}"),
    Rule([("equal", "item.title", "other.title")], '"{item.title}" (item {item.id})'),
    Rule([], '"{item.title}"'),
]
# `own_average` is on the collection's scale, as in the tables. `start` may be on the site's.
_START_RULES = [
    Rule([("missing", "item.average"), ("missing", "item.unvoted")], "{item.start.value}"),
    Rule([("missing", "item.average")], "{item.start.value} (the prior, as it has no votes)"),
    Rule(
        [("unequal", "item.start.value", "item.own_average.value")],
        "{item.own_average.short} ({item.start.value} on the site's scale)",
    ),
    Rule([("equal", "item.own_average.short", "other.own_average.short")], "{item.start.value}"),
    Rule([], "{item.own_average.short}"),
]
# `other` is the same step of the other item. The step of a discount has the `share` that it leaves.
_CAUSE_RULES = [
    Rule([("missing", "step.change")], ""),
    Rule(
        [("missing", "other.step"), ("negative", "step.change")],
        "the {step.label}, which takes {step.change|abs} from {name}. {step.sentence}",
    ),
    Rule(
        [("missing", "other.step")],
        "the {step.label}, which adds {step.change|abs} to {name}. {step.sentence}",
    ),
    Rule(
        [("missing", "step.share")],
        "the {step.label}: {other.step.change} for {other.name}, and {step.change} for {name}. "
        "{step.sentence}",
    ),
    Rule(
        [],
        "the {step.label}, which leaves {other.name} {other.step.share} of its worth, "
        "and {name} {step.share}.",
    ),
]


def _build_sentence_rules(leaderboard: Leaderboard) -> list[Rule]:
    """The context has the operands in three orders.

    They are `first` and `second` as given, `above` and `below` by rank, and `leader` and `trailer` by start.
    An operand has `name`, `rank`, `start_text`, its steps by key, and the first and last of them as `start`
    and `total`. `cause` describes the change that most favours `above`, and `offset` does so for `trailer`.
    """
    unranked = f"has no place {leaderboard.location}, so the two can't be compared there."
    order = "By {above.total.label}, {above.name} stands above {below.name}"
    lead = order + ", {above.total.value} to {below.total.value}"
    tie = order + ", although both show {above.total.value}."
    tiebreak = "Further decimals decide, and then the number of votes."
    verb = "is rated" if leaderboard.base_rank else "averages"
    starts = "{leader.name} " + verb + " {leader.start_text} and {trailer.name} {trailer.start_text}"
    is_tie = ("equal", "above.total.value", "below.total.value")
    has_equal_starts = ("equal", "above.start.value", "below.start.value")
    return [
        *(
            Rule([("missing", f"{operand}.{field}")], f"{{{operand}.name}} {unranked}")
            for operand in ("first", "second")
            for field in ("rank", "total")
        ),
        # A trend has no start: its only step is the total.
        Rule([is_tie, ("missing", "above.start.contribution")], f"{tie} {tiebreak}"),
        Rule([is_tie, has_equal_starts], f"{tie} {starts}. {tiebreak}"),
        Rule([is_tie, ("missing", "offset")], f"{tie} {starts}. {tiebreak}"),
        Rule([is_tie], f"{tie} {starts}. What uses up that lead is {{offset}} {tiebreak}"),
        Rule([("missing", "cause"), has_equal_starts], f"{lead}. {starts}, and their steps barely differ."),
        Rule([("missing", "cause")], f"{lead}, {leaderboard.start_clause}."),
        Rule(
            [("less", "above.average.value", "below.average.value")],
            f"{lead}, although {starts}. What matters most is {{cause}}",
        ),
        Rule([], f"{lead}. What matters most is {{cause}}"),
    ]


_SENTENCE_RULES = {column: _build_sentence_rules(leaderboard) for column, leaderboard in LEADERBOARDS.items()}
# The candidate causes, in order of precedence. Each lists step keys of which an item has at most one.
_CAUSES = [["average", "unvoted", "rated"], *([key] for key in STEP_LABELS if key.endswith("_effect"))]
_LABELS = {key: label.lower() for key, label in STEP_LABELS.items()}

COMPARISON_TABLES = {
    "names": _NAME_RULES,
    "starts": _START_RULES,
    "cause_clauses": _CAUSE_RULES,
    "sentences": _SENTENCE_RULES,
    "causes": _CAUSES,
    "labels": _LABELS,
}


def format_item_name(item: Row, other: Row) -> str:
    """Include the id if `other` has the same title."""
    context = {
        "item": {"id": item["item_id"], "title": item["title"]},
        "other": {"title": other["title"]},
    }
    return render_first_match(_NAME_RULES, context)


def compare_items(first_item: Row, second_item: Row, rank_column: str) -> str:
    """Compare two rows of `fetch_explanations` on the leaderboard of `rank_column`."""
    first = _build_operand(first_item, second_item, rank_column)
    second = _build_operand(second_item, first_item, rank_column)
    for item, other in ((first, second), (second, first)):
        item["start_text"] = item["start"] and render_first_match(
            _START_RULES, {"item": item, "other": other}
        )
    above, below = sorted([first, second], key=lambda operand: operand["rank"] or 0)
    trailer, leader = sorted(
        [above, below], key=lambda operand: _find_term(operand, _CAUSES[0])["contribution"]
    )
    context = {
        "first": first,
        "second": second,
        "above": above,
        "below": below,
        "leader": leader,
        "trailer": trailer,
    }
    causes = {"cause": _describe_cause(above, below), "offset": _describe_cause(trailer, leader)}
    return render_first_match(_SENTENCE_RULES[rank_column], context | causes)


def _build_operand(item: Row, other: Row, rank_column: str) -> Row:
    unlabeled_steps = build_steps_by_rank(item).get(rank_column, {})
    steps = {key: {**step, "label": _LABELS[key]} for key, step in unlabeled_steps.items()}
    return {
        **steps,
        "name": format_item_name(item, other),
        "rank": item[rank_column],
        "own_average": {
            "value": format_score(item["starting_score"]),
            "short": format_score(item["average_score"], decimals=2),
        },
        "start": next(iter(steps.values()), None),
        "total": next(reversed(steps.values()), None),
    }


def _describe_cause(favoured: Row, other: Row) -> str:
    """Take the cause with the largest difference in contribution, and describe its larger term last.

    Return "" if that is the start.
    """
    pairs = [[_find_term(favoured, keys), _find_term(other, keys)] for keys in _CAUSES]
    pairs = [pair for pair in pairs if any(term["step"] for term in pair)]
    best_pair = max(pairs, key=lambda pair: pair[0]["contribution"] - pair[1]["contribution"], default=[])
    terms = sorted(best_pair, key=lambda term: (bool(term["step"]), abs(term["contribution"])))
    return render_first_match(_CAUSE_RULES, terms[1] | {"other": terms[0]} if terms else {})


def _find_term(operand: Row, keys: list[str]) -> Row:
    step = next((operand[key] for key in keys if key in operand), None)
    return {"name": operand["name"], "step": step, "contribution": float(step["contribution"]) if step else 0}
