"""`fairrank explain`. All sites share SETTINGS and INPUT_COLUMNS, so they need one compile."""

import shlex

import duckdb
import fairrank
import pytest
import warehouses
import yaml
from fairrank.cli import app
from harness import AS_OF, make_vote, subtract_days
from typer.testing import CliRunner

# Only one site has the collection that `collection_settings` names.
pytestmark = pytest.mark.filterwarnings("ignore:.*collection_settings:fairrank.FairrankWarning")

SETTINGS = {
    "as_of": str(AS_OF),
    "method": "unweighted",
    "prior_votes": 8,
    "prior_mean": 3,
    "min_score": 1,
    "max_score": 5,
    "votes_columns": {"segment": "segment", "weight": "weight"},
    "response_rate_weight": 1,
    "collection_settings": {"films": {"min_score": 0, "max_score": 10}},
}
INPUT_COLUMNS = {
    "votes": ["member_id", "item_id", "score", "voted_at", "vote_count", "segment", "weight"],
    "items": ["item_id", "collection_id", "title", "owner_id", "created_at", "updated_at"],
    "members": ["member_id", "response_rate"],
}


def write_inputs(directory, votes, items, members=None):
    """Write the inputs as CSV files, and return their paths by input name."""
    members = members or [{"member_id": key} for key in {vote["member_id"] for vote in votes} - {None}]
    votes = [{"vote_count": 1, "weight": 1} | vote for vote in votes]
    paths = {name: directory / f"{name}.csv" for name in INPUT_COLUMNS}
    for name, rows in {"votes": votes, "items": items, "members": members}.items():
        warehouses.write_csv(paths[name], rows, INPUT_COLUMNS[name])
    return {name: str(path) for name, path in paths.items()}


def collapse_whitespace(text):
    return " ".join(text.split())


def run_command(*arguments, exit_code=0):
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == exit_code, result.output
    return collapse_whitespace(result.stderr if exit_code else result.stdout)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    histograms = {"007": {5: 2}, "7": {5: 40, 4: 60}, "3": {2: 100}, "8": {2: 100}}
    votes = [
        make_vote(None, item_id, score, vote_count=vote_count)
        for item_id, histogram in histograms.items()
        for score, vote_count in histogram.items()
    ]
    items = [
        {"item_id": "007", "title": "Lucky mug", "created_at": subtract_days(30)},
        {
            "item_id": "7",
            "title": "Proven mug",
            "created_at": subtract_days(414),
            "updated_at": subtract_days(7.22),
        },
        {"item_id": "3", "title": "[red]Dull\x1b[2J bowl"},
        {"item_id": "4", "title": "Unseen vase", "created_at": subtract_days(30)},
        {"item_id": "8", "updated_at": subtract_days(1)},
    ]
    return write_inputs(tmp_path_factory.mktemp("explain"), votes, items, [{"member_id": "ann"}])


@pytest.fixture(scope="module")
def ranking(inputs):
    with fairrank.rank(**inputs, **SETTINGS) as ranking:
        yield ranking


def test_default_rival_outranks_the_item_with_a_lower_average(ranking):
    text = collapse_whitespace(ranking.explain("007"))
    assert "Plain average 5.000 From 2 votes. Prior -1.600 3.400" in text
    assert "Age of the item -1.700 1.700 It was listed 30 days ago, which leaves it 50%" in text
    assert "It was listed 414 days ago and edited 7 days ago. Its age counts from the edit" in text
    assert (
        '"Proven mug" stands above "Lucky mug", 4.296 to 3.400, although "Lucky mug" averages 5.00 and '
        '"Proven mug" 4.40. What matters most is the prior: -0.104 for "Proven mug", and -1.600 for "Lucky'
    ) in text
    assert "pulled 80% of the way down" in text


def test_title_search_ignores_accents_and_output_escapes_control_characters(ranking):
    text = collapse_whitespace(ranking.explain("bowl", "VÁSE, unseen"))
    assert '"[red]Dull?[2J bowl" (item 3)' in text
    assert "It has no usable date" in text
    assert "It has no votes yet" in text


@pytest.mark.parametrize(
    ("item_id", "rival_id", "expected"),
    [
        ("3", "4", '"Unseen vase" has no place among the best rated'),
        ("4", "3", '"Unseen vase" has no place among the best rated'),
        ("3", "8", 'bowl" stands above item 8, although both show 2.074. item 8 averages 2.000 and'),
        ("8", "7", 'By rating, "Proven mug" stands above item 8, 4.296 to 2.074, mainly because it starts'),
    ],
    ids=["unranked_rival", "unranked_item", "tie", "higher_start"],
)
def test_comparison_selects_the_matching_rule(ranking, item_id, rival_id, expected):
    assert expected in collapse_whitespace(ranking.explain(item_id, rival_id))


@pytest.mark.parametrize(
    ("search_term", "code", "values"),
    [
        ("mug", "ambiguous_item", {"matches": ['7 "Proven mug"', '007 "Lucky mug"']}),
        ("' or 1=1", "item_not_found", {}),
    ],
)
def test_search_term_without_a_unique_match_raises(ranking, search_term, code, values):
    with pytest.raises(fairrank.FairrankError) as caught:
        ranking.explain(search_term)
    assert (caught.value.code, caught.value.values) == (code, {"search_term": search_term, **values})


def test_command_output_is_equal_for_inputs_and_publication(inputs, ranking, tmp_path):
    (config_path := tmp_path / "fairrank.yml").write_text(yaml.safe_dump(inputs | SETTINGS, sort_keys=False))
    publication = tmp_path / "ranks"
    run_command("refresh", "--config", config_path, "--publish", publication)
    expected = collapse_whitespace(ranking.explain("007", "3"))
    for source in (["--config", config_path], [publication], ["--database", publication]):
        assert run_command("explain", "007", "--versus", "3", *source) == expected
    assert 'several titles match "mug"' in run_command("explain", "mug", publication, exit_code=1)


def test_missing_database_is_a_usage_error(tmp_path):
    database_path = tmp_path / "missing.duckdb"
    assert str(database_path) in run_command("explain", "7", "--database", database_path, exit_code=2)


def test_command_rejects_a_database_without_marts(inputs, tmp_path):
    database_path = tmp_path / "empty.duckdb"
    duckdb.connect(database_path).close()
    for path in (database_path, inputs["votes"]):
        assert str(path) in run_command("explain", "7", "--database", path, exit_code=1)


def test_items_without_timestamps_have_no_discount_steps(tmp_path):
    votes = [make_vote("ann", "mug", 5), make_vote("ann", "jug", 4)]
    with fairrank.rank(
        **write_inputs(tmp_path, votes, [{"item_id": "mug"}, {"item_id": "jug"}]), **SETTINGS
    ) as ranking:
        text = collapse_whitespace(ranking.explain("jug"))
    assert "item mug stands above item jug, 3.222 to 3.111" in text
    assert "fresh" not in text.lower()


def test_discounted_comparison_names_the_largest_factor(tmp_path):
    # The score, the age in days, and the owner's response rate.
    cases = {
        "old": (4.0, 900, 1),
        "newer": (4.3, 550, 1),
        "higher": (5.0, 890, 1),
        "slow": (4.0, 890, 0.2),
        "unresponsive": (4.0, 900, 0),
    }
    inputs = write_inputs(
        tmp_path,
        [make_vote(None, key, score, vote_count=8) for key, (score, _, _) in cases.items()],
        [
            {"item_id": key, "owner_id": key, "created_at": subtract_days(age)}
            for key, (_, age, _) in cases.items()
        ],
        [{"member_id": key, "response_rate": rate} for key, (_, _, rate) in cases.items()],
    )
    with fairrank.rank(**inputs, **SETTINGS) as ranking:
        for rival_id, expected in {
            "newer": "the age of the item, which leaves item newer 5.17% of its worth, and item old 3.23%",
            "higher": "mainly because it is rated higher, 4.000 to 3.500",
            "slow": "the owner's activity, which takes 2.800 from item slow",
            "unresponsive": "the owner's activity, which takes 3.500 from item unresponsive",
        }.items():
            assert (
                expected
                in collapse_whitespace(ranking.explain("old", rival_id)).partition("By fresh score")[2]
            )


def test_output_includes_vote_weights_segments_and_rescaling(tmp_path):
    votes = [
        make_vote("ann", "film", 10, segment="plot"),
        make_vote("ann", "film", 6, segment="music"),
        make_vote("bob", "film", 2, segment="plot", weight=0.5),
        make_vote("bob", "inn", 5),
    ]
    items = [{"item_id": "inn", "collection_id": "inns"}, {"item_id": "film", "collection_id": "films"}]
    with fairrank.rank(**write_inputs(tmp_path, votes, items), **SETTINGS) as ranking:
        text = collapse_whitespace(ranking.explain("film", "inn"))
        histograms = ranking.table("item_histograms").select("item_id, has_averages").fetchall()
    assert set(histograms) == {("film", True), ("inn", False)}
    assert "Plain average 5.000 From 2 votes. Weight of the votes +1.000 6.000" in text
    assert "Plain average 3.000 From 2 votes. It is 5.000 on its collection's scale" in text
    assert "Weight of the votes +0.400 3.400" in text
    assert '"plot": rated 3.684 from 2 votes, number 1. "music": rated 3.333 from 1 vote' in text
    assert "By site rating, item inn stands above item film, 3.222 to 3.063, mainly because it starts" in text
    assert "higher, 5.000 to 5.00 (3.000 on the site's scale)" in text


def test_dbt_database_explains_an_alert_without_the_votes_file(duckdb_project):
    """Under dbt, a mart could be a view that still reads the input."""
    votes = [
        make_vote(f"old{index}", item_id, 1 + index % 2, subtract_days(400))
        for index in range(40)
        for item_id in ("mug", "jug")
    ]
    votes += [make_vote(f"new{index}", "mug", 5, subtract_days(1 + index % 2)) for index in range(12)]
    duckdb_project.build(votes=votes, input_format="csv", as_of=AS_OF)
    (duckdb_project.directory / "votes.csv").unlink()
    text = run_command("explain", "mug", "--database", duckdb_project.warehouse.path)
    assert "Alert: Suspect votes pull it up, from 2025-05-30 to 2025-05-31." in text
    assert "12 votes by newcomers average 5.00" in text
    command = text.partition("working directory: fairrank")[2].partition("Add the")[0]
    assert run_command(*shlex.split(command)).count("newcomers") == 12
