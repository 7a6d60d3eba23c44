"""Normalizes numbers to a decimal point and no digit grouping."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from fairrank.errors import FairrankError
from fairrank.inputs.context import InputContext
from fairrank.inputs.roles import ROLE_KINDS
from fairrank.sql import quote_literal

_PATTERNS_BY_DECIMAL_MARK = {
    decimal_mark: re.compile(
        rf"(?P<sign>[-+]?)(?P<integer>[1-9]\d{{0,2}}(?:[{group_separator} '\u2019]\d{{3}})+|\d*)"
        rf"(?:[{decimal_mark}](?P<fraction>\d+))?(?P<exponent>[eE][-+]?\d+)?"
    )
    for decimal_mark, group_separator in ((".", ","), (",", "."))
}


def normalize_numbers(context: InputContext, roles: Sequence[str], delimiter: str | None) -> int:
    """Update `input_values`, and return the number of changed values.

    A value such as 1,234 is ambiguous. It is parsed with the decimal mark of the input's unambiguous numbers.
    """
    candidates_by_role = {}
    for role in roles:
        query = (
            f"select distinct {role} from input_values "
            rf"where not regexp_full_match({role}, '-?\d+') order by 1"
        )
        raw_values = [row[0] for row in context.database.execute(query).fetchall()]
        candidates_by_role[role] = {raw_value: _parse_number(role, raw_value) for raw_value in raw_values}
    observed_marks = {
        next(iter(candidates))
        for candidates_by_value in candidates_by_role.values()
        for candidates in candidates_by_value.values()
        if len(candidates) == 1
    }
    decimal_mark = context.options.decimal_mark or (
        observed_marks.pop() if len(observed_marks) == 1 else None
    )

    changed_count = 0
    for role, candidates_by_value in candidates_by_role.items():
        replacements = []
        for raw_value, candidates in candidates_by_value.items():
            if candidates:
                number = _select_candidate(context, role, raw_value, candidates, decimal_mark, delimiter)
                if number != raw_value:
                    replacements.append(f"({quote_literal(raw_value)}, '{number}')")
        if replacements:
            changed_count += context.database.execute(
                f"update input_values set {role} = normalized_value "
                f"from (values {', '.join(replacements)}) as replacements (raw_value, normalized_value) "
                f"where {role} = raw_value"
            ).fetchall()[0][0]
    return changed_count


def _parse_number(role: str, raw_value: str) -> dict[str, str]:
    """Return {decimal mark: normalized number} for each mark with which `raw_value` is valid."""
    text = unicodedata.normalize("NFKC", raw_value).strip().replace("\N{MINUS SIGN}", "-")
    # Accounting formats write -2 as (2) or 2-.
    text = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", text)
    default_exponent = ""
    if role == "response_rate" and text.endswith("%"):
        text, default_exponent = text[:-1].rstrip(), "e-2"
    candidates = {}
    for decimal_mark, pattern in _PATTERNS_BY_DECIMAL_MARK.items():
        match = pattern.fullmatch(text)
        if match and (match["integer"] or match["fraction"]):
            integer = re.sub(r"\D", "", match["integer"]) or "0"
            fraction = f".{match['fraction']}" if match["fraction"] else ""
            candidates[decimal_mark] = (
                f"{match['sign']}{integer}{fraction}{match['exponent'] or default_exponent}"
            )
    if ROLE_KINDS[role] == "count":
        return {mark: number for mark, number in candidates.items() if float(number).is_integer()}
    return candidates


def _select_candidate(
    context: InputContext,
    role: str,
    raw_value: str,
    candidates: Mapping[str, str],
    decimal_mark: str | None,
    delimiter: str | None,
) -> str:
    if len(set(candidates.values())) == 1:
        return next(iter(candidates.values()))
    is_count = ROLE_KINDS[role] == "count"
    # A JSON number has a decimal point, even if decimal_mark is set for all inputs.
    if decimal_mark and (delimiter or "," in raw_value or is_count):
        return candidates[decimal_mark]
    # A count of 1,000 is never 1. A score of 4.125 is ambiguous only in a semicolon-delimited file.
    if ("," in raw_value) if is_count else ("." in raw_value and delimiter != ";"):
        return candidates["."]
    raise FairrankError(
        "ambiguous_number",
        "{input_name}: {role} {value!q} is {period_value} with {period_option}, "
        "and {comma_value} with {comma_option}. Set one of them.",
        input_name=context.name,
        role=role,
        value=raw_value,
        period_value=candidates["."],
        period_option=context.suggest_read_option("decimal_mark", "."),
        comma_value=candidates[","],
        comma_option=context.suggest_read_option("decimal_mark", ","),
    )
