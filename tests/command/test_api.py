"""The Python API."""

import gc
import os
import re
import tempfile
from datetime import datetime

import fairrank
import pandas
import polars
import pytest
from harness import REPO

VOTES = {"item_id": ["mug", "mug", "jug", "<b>"], "stars": [5.0, 4.0, 2.0, 3.0]}
PRODUCTS = {"sku": ["mug", "jug", "<b>"], "title": ["Raku mug", "Jug", "<i>\x1b[2J"]}
# With m = 0, a rating is the plain average.
OPTIONS = {"columns": {"score": "stars", "items.item_id": "sku"}, "prior_votes": 0}
EXPECTED_RATINGS = [("mug", 4.5), ("<b>", 3), ("jug", 2)]


def rank_products(votes=None, **overrides):
    votes = polars.DataFrame(VOTES) if votes is None else votes
    return fairrank.rank(votes, items=polars.DataFrame(PRODUCTS), **OPTIONS | overrides)


def write_votes_file(columns, directory):
    polars.DataFrame(columns).write_parquet(path := directory / "votes.parquet")
    return path


@pytest.mark.parametrize(
    "convert_votes",
    [
        lambda columns, directory: pandas.DataFrame(columns),
        lambda columns, directory: polars.DataFrame(columns),
        write_votes_file,
        lambda columns, directory: str(write_votes_file(columns, directory)),
    ],
    ids=["pandas", "polars", "path", "text"],
)
def test_each_input_type_is_ranked_without_printing(convert_votes, tmp_path, capfd):
    ranks = rank_products(convert_votes(VOTES, tmp_path)).table("item_ranks").df()
    assert list(zip(ranks.item_id, ranks.rating, strict=True)) == EXPECTED_RATINGS
    assert capfd.readouterr() == ("", "")


def test_explain_report_and_repr_escape_titles(tmp_path, capfd):
    ranking = rank_products(as_of=datetime(2025, 6, 1))
    assert "4.500" in ranking.explain("Raku mug", versus="jug")
    ranking.report(tmp_path / "ranks.html", title="Pots")
    assert "<title>Pots" in (tmp_path / "ranks.html").read_text()
    assert re.findall(r"<tr><td>(\d)</td><td>(.*?)</td><td>(.*?)</td>", ranking._repr_html_()) == [
        ("1", "Raku mug", "4.500"),
        ("2", "&lt;i&gt;\x1b[2J", "3.000"),
        ("3", "Jug", "2.000"),
    ]
    assert repr(ranking).splitlines()[2].split() == ["2", "<i>?[2J", "3.000", "3.00", "1"]
    assert ranking.table("run_summary").select("as_of").fetchall() == [(datetime(2025, 6, 1),)]
    assert capfd.readouterr() == ("", "")


def test_warning_stacklevel_points_to_caller():
    votes = polars.DataFrame({"item_id": ["mug"] * 100, "stars": [5.0] * 99 + [float("inf")]})
    with pytest.warns(fairrank.FairrankWarning, match="1 of 100") as records:
        rank_products(votes)
    assert {warning.filename for warning in records} == {__file__}


@pytest.mark.parametrize(
    ("invalid_call", "message"),
    [
        (lambda: fairrank.rank(None), "votes is required"),
        (lambda: fairrank.rank(VOTES), "dict"),
        (lambda: fairrank.rank(polars.DataFrame({"a": [1]})), 'columns={"votes.item_id": "NAME"}'),
        (lambda: fairrank.rank("absent\x1b[2J.csv"), "absent?[2J.csv"),
        (lambda: rank_products(disabled_groups=["audit"]), "disabled_groups applies only to `dbt build`"),
        (lambda: rank_products(schema="sellers"), "schema applies only to `dbt build`"),
        (lambda: rank_products(id_types={"item_id": "bigint"}), "a data frame or a relation keep their type"),
        (lambda: rank_products(columns=["stars"]), "columns must be a mapping"),
        (lambda: rank_products(method="{{ 'weighted' }}"), """method is "{{ 'weighted' }}", but must be"""),
        (lambda: rank_products(response_rate_weight=0.5), "members has no column response_rate"),
        (lambda: rank_products(as_of="2025-06-01+02:00"), 'as_of is "2025-06-01+02:00", but must be'),
        (lambda: rank_products(polars.DataFrame(VOTES | {"stars": [float("inf")] * 4})), "4 of 4"),
        (lambda: rank_products().table("similar_items"), 'unknown table "similar_items". Expected one of: '),
        (lambda: rank_products().explain("vase"), '"vase"'),
        (lambda: rank_products().report("absent/ranks.html"), "cannot write"),
    ],
)
def test_invalid_call_raises_fairrank_error(invalid_call, message):
    with pytest.raises(fairrank.FairrankError, match=re.escape(message)):
        invalid_call()


def test_lazily_built_table_ignores_or_rejects_modified_input(tmp_path):
    frame, path = pandas.DataFrame(VOTES), write_votes_file(VOTES, tmp_path)
    from_frame, from_file = rank_products(frame), rank_products(path)
    frame.loc[:, "stars"] = 1.0
    write_votes_file({"item_id": ["jug"], "stars": [1.0]}, tmp_path)

    assert from_frame.database().sql("select sum(score) from int_fairrank__validated_votes").fetchall() == [
        (14,)
    ]
    assert from_file.table().select("item_id, rating").fetchall() == EXPECTED_RATINGS
    assert len(from_file.table("item_explanations")) == 3
    with pytest.raises(fairrank.FairrankError, match="has changed since it was ranked"):
        from_file.table("alert_votes")


def test_temporary_directory_is_removed_with_last_relation(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    relation = rank_products().table()
    gc.collect()
    assert (len(os.listdir(tmp_path)), len(relation)) == (1, 3)
    del relation
    with pytest.raises(fairrank.FairrankError):
        rank_products(columns={"score": "absent"})
    gc.collect()
    assert os.listdir(tmp_path) == []


def test_documented_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"```python\n(.*?)```", (REPO / "docs/command.md").read_text(), re.DOTALL)
    products = pandas.DataFrame(PRODUCTS).rename(columns={"sku": "item_id"})
    exec(example, {"votes": pandas.DataFrame(VOTES), "products": products})
    assert "<title>Rankings" in (tmp_path / "ranks.html").read_text()
