"""The tables in the tutorial match a build, and each recipe ranks a sample site."""

import re

import pytest
import yaml
from harness import AS_OF, REPO, subtract_days

TUTORIAL = (REPO / "docs" / "tutorial.md").read_text()
RECIPES = dict(
    re.findall(r"^## (.*?)\n+```yaml\n(.*?)```", (REPO / "docs" / "recipes.md").read_text(), re.S | re.M)
)


def split_cells(line):
    return [cell.strip() for cell in line.strip("|").split("|")]


def format_cell(value):
    return f"{round(value, 4):g}" if isinstance(value, float) else str(value)


def test_tutorial_tables_match_build(duckdb_project):
    (votes,) = re.findall(r"```csv\n(.*?)```", TUTORIAL, re.S)
    (as_of,) = re.findall(r"fairrank_as_of: ([\d-]+)", TUTORIAL)
    (path := duckdb_project.directory / "votes.csv").write_text(votes)
    build = duckdb_project.build(votes=path, as_of=as_of)

    tables = re.findall(r"`fairrank__(\w+)`:\n\n((?:\|.*\n)+)", TUTORIAL)
    assert len(tables) == 6
    for mart, table in tables:
        columns, _, *rows = map(split_cells, table.splitlines())
        assert sorted([format_cell(row[name]) for name in columns] for row in build[mart]) == rows, mart


def make_reviews(member_column, item_column, score_column, high_score, low_score, **extra_columns):
    """Ten members score item b higher than item a."""
    return [
        {
            member_column: n,
            item_column: name,
            score_column: score,
            "created_at": subtract_days(200 + n),
            **extra_columns,
        }
        for n in range(1, 11)
        for name, score in (("a", low_score), ("b", high_score))
    ]


SITES = {
    "A site with stars": {"votes": make_reviews("user_id", "film_id", "stars", 5, 2)},
    "Thumbs or likes": {"votes": make_reviews("user_id", "post_id", "is_up", True, False)},
    "A marketplace": {
        "votes": make_reviews("buyer_id", "sku", "stars", 5, 2, trust=0.3),
        "items": [{"sku": name, "category": "mugs", "seller_id": 11} for name in "ab"],
        "members": [{"id": n, "signed_up_at": subtract_days(300)} for n in range(1, 12)],
    },
    "Judging a contest": {
        "votes": [
            *make_reviews("judge_id", "entry_id", "points", 9, 4, criterion="idea"),
            *make_reviews("judge_id", "entry_id", "points", 7, 6, criterion="execution"),
        ]
    },
    "An export of totals": {
        "votes": [
            {"app": "a", "average_rating": 5.0, "ratings": 2},
            {"app": "b", "average_rating": 4.7, "ratings": 900},
        ]
    },
}


@pytest.mark.parametrize("recipe", RECIPES)
def test_recipe_ranks_sample_site_without_warnings(runner_project, recipe):
    recipe_vars = {
        name.removeprefix("fairrank_"): value for name, value in yaml.safe_load(RECIPES[recipe]).items()
    }
    build = runner_project.build(**recipe_vars | SITES[recipe], as_of=AS_OF)
    assert (build.get_ranked_ids(), build.warnings) == (["b", "a"], [])
