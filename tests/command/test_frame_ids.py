"""`Ranking.table` returns ids in the types that in-memory inputs gave them."""

import re
import warnings
from decimal import Decimal
from uuid import UUID

import duckdb
import fairrank
import pandas
import polars
import pytest
from fairrank.config import build_config
from fairrank.inputs.id_types import cast_ids, list_candidate_types
from fairrank.inputs.prepare import prepare_input

LONG_ID = 2**62 + 1


def cast_item_ids(directory, mart_ids, **inputs):
    """Return a table of the text `mart_ids`, as a ranking of `inputs` would return it."""
    database = duckdb.connect()
    frame_types = {
        name: prepare_input(database, source, directory).frame_types
        for name, source in build_config(inputs, {}, {}).inputs.items()
    }
    database.execute("create table mart as select unnest(?::varchar[]) as item_id", [mart_ids])
    return cast_ids(database, "mart", list_candidate_types(frame_types))


def make_votes(item_ids):
    return pandas.DataFrame({"item_id": item_ids, "score": range(len(item_ids))})


@pytest.mark.parametrize(
    ("item_ids", "mart_ids"),
    [
        (pandas.array([1, None, LONG_ID], "Int64"), ["1", str(LONG_ID)]),
        (pandas.array([1, 2**64 - 1], "UInt64"), ["1", str(2**64 - 1)]),
        ([1, float("nan"), 2.5], ["1", "2.5"]),
        (pandas.Series([1, 2.0, None, LONG_ID], dtype=object), ["1", "2", str(LONG_ID)]),
        (pandas.Series([1, 2**63 + 1], dtype=object), ["1", str(2**63 + 1)]),
        ([UUID(int=1), None, UUID(int=2**127)], [str(UUID(int=1)), str(UUID(int=2**127))]),
        ([Decimal(1), Decimal(LONG_ID)], ["1", str(LONG_ID)]),
        (pandas.Categorical([1, None, LONG_ID]), ["1", str(LONG_ID)]),
        (pandas.Categorical(["b", "it's"]), ["b", "it's"]),
        (["007", "7"], ["007", "7"]),
    ],
    ids=[
        "nullable",
        "unsigned",
        "float",
        "mixed",
        "wide",
        "uuid",
        "decimal",
        "integer_category",
        "text_category",
        "text",
    ],
)
def test_pandas_ids_map_and_merge(tmp_path, item_ids, mart_ids):
    votes = make_votes(item_ids)
    result = cast_item_ids(tmp_path, mart_ids, votes=votes).df().assign(text=mart_ids)
    assert votes.item_id.dropna().map(result.set_index("item_id").text).tolist() == mart_ids
    assert votes.dropna().merge(result, on="item_id").text.tolist() == mart_ids


@pytest.mark.parametrize("dtype", [polars.Int32, polars.UInt64, polars.Float32, polars.Categorical])
def test_polars_ids_join(tmp_path, dtype):
    votes = polars.DataFrame({"item_id": ["1", "2"], "score": [5, 4]}).cast({"item_id": dtype})
    assert len(votes.join(cast_item_ids(tmp_path, ["1", "2"], votes=votes).pl(), on="item_id")) == 2


@pytest.mark.parametrize("sql_type", ["SMALLINT", "HUGEINT", "DECIMAL(38,0)", "DECIMAL(9,2)"])
def test_relation_ids_keep_type(tmp_path, sql_type):
    votes = duckdb.sql(f"select 7::{sql_type} as item_id, 5 as score")
    result = cast_item_ids(tmp_path, ["7", None], votes=votes)
    assert (result.types, result.fetchall()) == ([sql_type], [(7,), (None,)])


@pytest.mark.parametrize(
    ("vote_ids", "item_ids", "mart_ids", "expected_type"),
    [
        ([1.0], [1], ["1"], "BIGINT"),
        ([1], ["1"], ["1"], "VARCHAR"),
        (["1", "x"], [1], ["1"], "BIGINT"),
        (["1", "x"], [1], ["1", "x"], "VARCHAR"),
        ([1, LONG_ID], pandas.array([1], "int8"), ["1", str(LONG_ID)], "BIGINT"),
    ],
)
def test_type_of_items_precedes_type_of_votes(tmp_path, vote_ids, item_ids, mart_ids, expected_type):
    items = pandas.DataFrame({"item_id": item_ids})
    with warnings.catch_warnings(action="error"):
        result = cast_item_ids(tmp_path, mart_ids, votes=make_votes(vote_ids), items=items)
    assert result.types == [expected_type]


@pytest.mark.parametrize(
    ("vote_id", "other_id"),
    [
        *((1, other_id) for other_id in ["007", "7.5", " 7", "1_000", "x", str(2**63)]),
        *((1.0, other_id) for other_id in ["nan", "1.0", str(2**53 + 1)]),
        (UUID(int=1), str(UUID(int=10)).upper()),
        (2**70, str(2**70)),
    ],
)
def test_inexact_id_keeps_column_as_text(tmp_path, vote_id, other_id):
    with pytest.warns(fairrank.FairrankWarning, match=re.escape(f'cannot represent the id "{other_id}"')):
        result = cast_item_ids(tmp_path, [other_id], votes=make_votes([vote_id]))
    assert result.fetchall() == [(other_id,)]


def test_mixed_ids_over_64_bits_stay_text(tmp_path):
    votes = make_votes(pandas.Series([2**127, 1.0], dtype=object))
    assert cast_item_ids(tmp_path, [str(2**127)], votes=votes).fetchall() == [(str(2**127),)]


def test_file_ids_stay_text(tmp_path):
    make_votes([1, 2]).to_parquet(path := tmp_path / "votes.parquet")
    assert cast_item_ids(tmp_path, ["1"], votes=path).fetchall() == [("1",)]


def test_every_id_column_of_every_mart_is_typed():
    votes = pandas.DataFrame(
        [(member, item, (member * item) % 5 + 1) for member in range(1, 13) for item in range(1, 13)],
        columns=["member_id", "item_id", "score"],
    ).astype({"member_id": "int16"})
    items = pandas.DataFrame({"item_id": range(1, 13), "owner_id": [UUID(int=1), None] * 6})
    ranking = fairrank.rank(votes, items=items, similarity=True)
    types = {
        (column, str(sql_type))
        for table in map(ranking.table, ranking.tables)
        for column, sql_type in zip(table.columns, table.types, strict=True)
        if column.endswith("_id") and column != "vote_id" and "collection" not in column
    }
    assert types == {
        ("item_id", "BIGINT"),
        ("similar_item_id", "BIGINT"),
        *((f"{name}_rank_rival_id", "BIGINT") for name in ("rating", "site", "discounted")),
        ("member_id", "SMALLINT"),
        ("similar_member_id", "SMALLINT"),
        ("owner_id", "UUID"),
    }
    ranks = ranking.table().df()
    assert ranks.rating_rank.tolist() == list(range(1, 13))
    assert len(items.merge(ranks, on=["item_id", "owner_id"])) == 12
    assert ranking.explain(4.0, versus=Decimal("9.00")) == ranking.explain("4", versus="9")
