"""Value parsers and exact arithmetic.

Each parser returns None for an empty value (`parse_boolean` returns False), and raises ValueError for a
malformed one.
"""

import functools
import math
from datetime import UTC, datetime, timedelta
from decimal import Decimal, InvalidOperation
from fractions import Fraction

DAY = timedelta(days=1)
EPOCH = datetime(1970, 1, 1)
BOOLEAN_VALUES = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], True)
BOOLEAN_VALUES |= dict.fromkeys(["false", "f", "no", "n", "0", "0.0", None], False)


def parse_text(value):
    return None if value is None else str(value).strip() or None


@functools.lru_cache(maxsize=1024, typed=True)
def parse_number(value):
    if parse_text(value) is None:
        return None
    try:
        return Fraction(Decimal(parse_text(value)))
    except (InvalidOperation, OverflowError) as error:
        raise ValueError(value) from error


def parse_boolean(value):
    text = parse_text(value) and parse_text(value).lower()
    if text not in BOOLEAN_VALUES:
        raise ValueError(value)
    return BOOLEAN_VALUES[text]


def parse_timestamp(value):
    """Parse `value` as a naive UTC datetime."""
    text = parse_text(value)
    if text is None:
        return None
    if text.isdigit() and len(text) != 8 and not 1900 <= int(text) <= 80000:
        return EPOCH + timedelta(milliseconds=int(text) * (1 if int(text) >= 10**11 else 1000))
    timestamp = datetime.fromisoformat(text.removesuffix("UTC").strip())
    return timestamp.astimezone(UTC).replace(tzinfo=None) if timestamp.tzinfo else timestamp


def parse_event_time(value):
    """Parse `value` as a timestamp. Return None for a placeholder, which is any time before 1971."""
    timestamp = parse_timestamp(value)
    return timestamp if timestamp and timestamp.year >= 1971 else None


def round_half_up(value, decimals):
    """floor(value * 10^decimals + 1/2) / 10^decimals, in integers, which are much faster than fractions."""
    numerator, denominator = Fraction(value).as_integer_ratio()
    return Fraction((2 * numerator * 10**decimals + denominator) // (2 * denominator), 10**decimals)


def round_for_comparison(rating):
    return round_half_up(round_half_up(rating, 12), 9)


def safe_divide(numerator, denominator):
    return Fraction(numerator) / denominator if denominator else None


def compute_percentile(values, percent):
    """Return the nearest-rank percentile of `values`."""
    return sorted(values)[max(1, math.ceil(Fraction(percent) * len(values) / 100)) - 1]


def is_fixed(setting):
    return not isinstance(setting, str)
