"""Numbers, timestamps and CSV written in local formats parse back to the same values."""

import csv
import io
from datetime import datetime
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st
from prepared_inputs import get_column, parse_content

DETERMINISTIC = settings(derandomize=True, deadline=None, database=None, max_examples=40)

# (decimal mark, group separator)
NUMBER_FORMATS = [(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", " "), (",", "\u202f")]
# (strftime format, date_order)
TIMESTAMP_FORMATS = [
    ("%d/%m/%Y %H:%M:%S", "dmy"),
    ("%d.%m.%y, %H:%M:%S", "dmy"),
    ("%-m/%-d/%Y %-I:%M:%S %p", "mdy"),
    ("%y-%m-%d %H:%M:%S", "ymd"),
    ("%Y/%m/%d %H:%M:%S", None),
    ("%d-%b-%y %H:%M:%S", None),
    ("%A, %B %-d, %Y at %I:%M:%S %p", None),
    ("%a %b %d %H:%M:%S +0000 %Y", None),
]
# Two-digit years are unambiguous in this range.
TIMESTAMPS = st.datetimes(datetime(1971, 1, 1), datetime(2060, 1, 1)).map(
    lambda value: value.replace(microsecond=0)
)
TITLES = st.text("aé中 ,;|:\t\n\"'\\", min_size=1, max_size=8).map(str.strip).filter(bool)


def format_votes(column_name, values):
    return f"item;{column_name}\n" + "".join(f"a;{value}\n" for value in values)


@DETERMINISTIC
@given(
    numbers=st.lists(st.decimals(-999_999_999, 999_999_999, places=3), min_size=1, max_size=8),
    number_format=st.sampled_from(NUMBER_FORMATS),
    sets_option=st.booleans(),
)
def test_numbers_round_trip(numbers, number_format, sets_option):
    decimal_mark, group_separator = number_format
    options = {"decimal_mark": decimal_mark} if sets_option else {}
    # Without the option, one unambiguous number determines the decimal mark.
    numbers = numbers if sets_option else [*numbers, Decimal("0.5")]
    translation = str.maketrans({".": decimal_mark, ",": group_separator})
    texts = [f"{number.normalize():,f}".translate(translation) for number in numbers]
    rows = parse_content(format_votes("score", texts), **options)
    assert list(map(Decimal, get_column(rows, "score"))) == numbers


@DETERMINISTIC
@given(
    timestamps=st.lists(TIMESTAMPS, min_size=1, max_size=8),
    timestamp_format=st.sampled_from(TIMESTAMP_FORMATS),
)
def test_timestamps_round_trip(timestamps, timestamp_format):
    pattern, date_order = timestamp_format
    options = {"date_order": date_order} if date_order else {}
    rows = parse_content(format_votes("date", [f"{value:{pattern}}" for value in timestamps]), **options)
    assert get_column(rows, "voted_at") == list(map(str, timestamps))


@settings(DETERMINISTIC, max_examples=60)
@given(
    titles=st.lists(TITLES, min_size=1, max_size=6),
    delimiter=st.sampled_from(",;\t|"),
    line_ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    preamble=st.sampled_from(["", "\n\n", "Export\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gb18030"]),
)
def test_csv_fields_round_trip(titles, delimiter, line_ending, quoting, preamble, encoding):
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=delimiter, lineterminator=line_ending, quoting=quoting)
    writer.writerows([("item_id", "title"), *enumerate(titles)])
    options = {} if encoding.startswith("utf-8") else {"encoding": encoding}
    rows = parse_content((preamble + stream.getvalue()).encode(encoding), input_name="items", **options)
    assert rows == [{"item_id": str(index), "title": title} for index, title in enumerate(titles)]
