"""Normalizes timestamps to ISO 8601. This is done in SQL, because every row can have a distinct value."""

from collections.abc import Sequence

from fairrank.errors import FairrankError
from fairrank.inputs.context import InputContext

# The formats that the dbt project parses: epoch numbers, yyyymmdd and ISO 8601.
CANONICAL_PATTERN = (
    r"\d{8,19}(\.\d+)?|0|\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z| UTC|[+-]\d\d(:\d\d)?)?)?"
)
YEAR_RANGE = (1800, 2200)
SERIAL_DATE_RANGE = (10_000, 80_000)

_TIMESTAMP_PATTERN = (
    r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?(.+?)"
    r"(?:(?:T|,?\s+(?:at\s+)?)(\d\d?):(\d\d)(:\d\d(?:[.,]\d+)?)?\s*(?:([ap])\.?m\.?)?"
    r"\s*(?:Z|UTC|GMT)?\s*(?:([+-]\d\d):?(\d\d)?)?(\s\d{4})?(?:\s\(.*\))?)?$"
)
_GROUP_NAMES = [
    "date_text",
    "hour",
    "minute",
    "second",
    "meridiem",
    "offset_hour",
    "offset_minute",
    "trailing_year",
]
_MONTH_NAME_FORMATS = [
    f"{day_and_month} {year}"
    for year in ("%y", "%Y")
    for day_and_month in ("%d %b", "%d %B", "%b %d", "%B %d")
]
_FORMATS_BY_ORDER = {"dmy": ["%d %m %y", "%d %m %Y"], "mdy": ["%m %d %y", "%m %d %Y"], "ymd": ["%y %m %d"]}
_ORDER_LABELS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


def normalize_timestamps(context: InputContext, roles: Sequence[str]) -> int:
    """Update `input_values`, and return the number of changed values."""
    changed_count = sum(_convert_numeric_dates(context, role) for role in roles)
    _split_timestamps(context, roles)
    order = context.options.date_order or _infer_date_order(context)
    context.database.execute(
        f"""
        create or replace temp table iso_timestamps as
        select
            raw_value,
            strftime(coalesce(unambiguous_date, {order}), '%Y-%m-%d') || case when hour = '' then '' else
                printf(' %02d:%s', hour_of_day, minute)
                || coalesce(nullif(replace(second, ',', '.'), ''), ':00')
                || case when offset_hour = '' then ''
                    else offset_hour || ':' || lpad(offset_minute, 2, '0') end
            end as iso_timestamp
        from timestamp_parts
        """
    )
    for role in roles:
        update = (
            f"update input_values set {role} = iso_timestamp from iso_timestamps "
            f"where {role} = raw_value and iso_timestamp is not null"
        )
        changed_count += context.database.execute(update).fetchall()[0][0]
    return changed_count


def _convert_numeric_dates(context: InputContext, role: str) -> int:
    """As epoch seconds, years and spreadsheet serial dates would all be on 1 January 1970."""
    number = f"try_cast(replace({role}, ',', '.') as double)"
    # 0 and -1 are placeholders for a missing timestamp.
    is_positive = f"isfinite({number}) and {number} > 0"
    minimum, maximum = context.database.execute(
        f"select min({number}), max({number}) from input_values where {is_positive}"
    ).fetchall()[0]
    if minimum is None:
        return 0
    if YEAR_RANGE[0] <= minimum and maximum <= YEAR_RANGE[1]:
        format_name, timestamp = "years", f"make_timestamp({number}::bigint, 1, 1, 0, 0, 0)"
    elif SERIAL_DATE_RANGE[0] <= minimum and maximum <= SERIAL_DATE_RANGE[1]:
        format_name, timestamp = (
            "spreadsheet serial dates",
            f"timestamp '1899-12-30' + to_seconds(round({number} * 86400))",
        )
    else:
        return 0
    context.add_info_message(f"parsed the numbers in {role}, such as {maximum:g}, as {format_name}.")
    update = f"update input_values set {role} = ({timestamp})::varchar where {is_positive}"
    return int(context.database.execute(update).fetchall()[0][0])


def _split_timestamps(context: InputContext, roles: Sequence[str]) -> None:
    """Create `timestamp_parts`: each non-canonical value with its time of day, and its date in each order."""
    raw_values = " union all ".join(f"select {role} as raw_value from input_values" for role in roles)
    dates_by_order = ", ".join(
        rf"case when regexp_full_match(date_tokens, '\d\d? \d\d? (\d\d|\d{{4}})') "
        f"then try_strptime(date_tokens, {formats}) end as {order}"
        for order, formats in _FORMATS_BY_ORDER.items()
    )
    context.database.execute(
        rf"""
        create or replace temp table timestamp_parts as
        with
        non_canonical_values as (
            select distinct raw_value from ({raw_values})
            where not regexp_full_match(raw_value, '{CANONICAL_PATTERN}')
        ),
        extracted_parts as (
            select raw_value, unnest(
                raw_value.regexp_replace('[\s\pZ]', ' ', 'g').trim()
                    .regexp_extract('{_TIMESTAMP_PATTERN}', {_GROUP_NAMES})
            )
            from non_canonical_values
        ),
        tokenized_dates as (
            select
                *,
                lower(date_text || trailing_year)
                    .regexp_replace('(\d)(st|nd|rd|th)\b', '\1')
                    .regexp_replace('\bsept\b', 'sep')
                    .regexp_replace('[-/.,\s]+', ' ', 'g')
                    .trim() as date_tokens
            from extracted_parts
        )
        select
            *,
            case
                when meridiem = '' then try_cast(hour as integer)
                else try_cast(hour as integer) % 12 + if(lower(meridiem) = 'p', 12, 0)
            end as hour_of_day,
            case
                when regexp_matches(date_tokens, '^\d{{4}} ')
                    then try_strptime(date_tokens, ['%Y %m %d', '%Y %b %d'])
                when regexp_matches(date_tokens, '[a-z].* (\d\d|\d{{4}})$')
                    then try_strptime(date_tokens, {_MONTH_NAME_FORMATS})
            end as unambiguous_date,
            {dates_by_order}
        from tokenized_dates
        """
    )


def _infer_date_order(context: InputContext) -> str:
    """Return the order of day, month and year that is valid for every date of the input."""
    counterexamples = {
        "dmy": _find_example(context, "dmy is null"),
        "mdy": _find_example(context, "mdy is null"),
        # Most dates with a two-digit year also parse as year first, but some are then in the future.
        "ymd": _find_example(
            context,
            r"ymd is null or ymd > current_date + 1 or not regexp_matches(date_tokens, '^\d\d \d\d ')",
        ),
    }
    valid_orders = [order for order, value in counterexamples.items() if value is None]
    if not valid_orders:
        raise FairrankError(
            "mixed_date_orders",
            "{input_name}: the dates have mixed orders: {not_day_first!q} cannot be day first, "
            "and {not_month_first!q} cannot be month first. Use one format.",
            input_name=context.name,
            not_day_first=counterexamples["dmy"],
            not_month_first=counterexamples["mdy"],
        )
    if value := _find_example(
        context, " or ".join(f"{valid_orders[0]} <> {order}" for order in valid_orders)
    ):
        raise FairrankError(
            "ambiguous_date_order",
            "{input_name}: {value!q} is ambiguous: every date is valid in the orders {orders}. "
            "Set one, such as {option} for {order_label}.",
            input_name=context.name,
            value=value,
            orders=valid_orders,
            option=context.suggest_read_option("date_order", valid_orders[0]),
            order_label=_ORDER_LABELS[valid_orders[0]],
        )
    if len(valid_orders) == 1:
        context.add_info_message(f"parsed dates as {_ORDER_LABELS[valid_orders[0]]}.")
    return valid_orders[0]


def _find_example(context: InputContext, predicate: str) -> str | None:
    """Return a value that depends on the date order and matches `predicate`."""
    raw_value: str | None = context.database.execute(
        "select min(raw_value) from timestamp_parts "
        f"where coalesce(dmy, mdy, ymd) is not null and ({predicate})"
    ).fetchall()[0][0]
    return raw_value
