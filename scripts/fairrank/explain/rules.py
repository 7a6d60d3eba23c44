"""Selects and fills a text template from a rule table. The report's rules.js interprets the same tables."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

_OPERATORS: dict[str, Callable[..., bool]] = {
    "missing": lambda value: not value,
    "negative": lambda value: float(value) < 0,
    "equal": lambda left, right: left == right,
    "unequal": lambda left, right: left != right,
    "less": lambda left, right: bool(left and right) and float(left) < float(right),
}


class Rule(NamedTuple):
    """A condition is an operator and the paths of its operands. `template` has `{path}` placeholders.

    A path is a sequence of keys into the context, joined by dots. `{path|abs}` omits a number's sign.
    """

    conditions: Sequence[tuple[str, ...]]
    template: str


def render_first_match(rules: Sequence[Rule], context: Mapping[str, Any]) -> str:
    """Fill the template of the first rule whose conditions all hold."""

    def resolve_path(path: str) -> Any:
        value: Any = context
        for key in path.split("."):
            value = value.get(key) if value else None
        return value

    def fill_placeholder(match: re.Match[str]) -> str:
        text: str = resolve_path(match[1])
        return text.lstrip("+-") if match[2] else text

    template = next(
        template
        for conditions, template in rules
        if all(_OPERATORS[operator](*map(resolve_path, paths)) for operator, *paths in conditions)
    )
    return re.sub(r"\{([\w.]+)(\|abs)?\}", fill_placeholder, template)
