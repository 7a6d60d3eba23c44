"""The SQL in docs/recipes.md runs as printed. tests/test_tutorial.py builds the recipes of vars."""

import re

import pytest
import yaml
from harness import AS_OF, REPO, make_vote, subtract_days

SECTIONS = dict(
    re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", (REPO / "docs/recipes.md").read_text(), re.S | re.M)
)


def find_code_blocks(recipe, language):
    return re.findall(rf"```{language}\n(.*?)```", SECTIONS[recipe], re.S)


@pytest.fixture
def run_model(project):
    """Run a model's SQL on the project's database, with the rows of each source table."""

    def run(sql, **sources):
        for name, rows in sources.items():
            project.write_input(name, rows)
        sql = re.sub(r"{{ source\('shop', '(\w+)'\) }}", r"raw.\1", sql)
        return project.run_query(re.sub(r"{{ ref\('fairrank', '(\w+)'\) }}", r"main.\1", sql))

    return run


def test_catalogue_recipes_combine_in_one_build(project, run_model):
    (items_sql,), (votes_sql,), (tags_sql, category_sql), (pinned_sql,) = (
        find_code_blocks(recipe, "sql")
        for recipe in ("Moderation states", "Variants of a product", "Several categories", "Pinned items")
    )
    statuses = {"draft": None, "sold": "sold_out", "fake": "spam"}
    statuses |= dict.fromkeys(("shirt", "mug", "jug", "new"), "published")
    scores = {"shirt-s": 1, "shirt-l": 5, "mug": 4, "jug": 2, "sold": 5, "fake": 5}
    reviews = [
        {"user_id": user, "sku": sku, "stars": stars, "created_at": subtract_days(300 - index)}
        for user in range(4)
        for index, (sku, stars) in enumerate(scores.items())
    ]
    variants = [{"sku": sku, "product_id": "shirt"} for sku in ("shirt-s", "shirt-l")]
    categories = [
        ("mug", "gifts"),
        ("mug", "kitchen"),
        ("jug", "kitchen"),
        ("shirt", "gifts"),
        ("sold", "gifts"),
    ]
    build = project.build(
        items=run_model(
            items_sql, listings=[{"sku": sku, "status": status} for sku, status in statuses.items()]
        ),
        votes=run_model(votes_sql, reviews=reviews, variants=variants),
        item_tags=run_model(
            tags_sql, listing_categories=[{"sku": sku, "category": name} for sku, name in categories]
        ),
        as_of=AS_OF,
    )

    assert build.get_ranked_ids() == ["shirt", "mug", "jug"]
    assert (build.items["sold"]["vote_count"], build.items["draft"]["is_listed"]) == (4, False)
    assert {(row["item_id"], row["reason"]) for row in build["excluded_votes"]} == {
        ("shirt", "superseded"),
        ("fake", "deleted_item"),
    }
    assert [(row["item_id"], row["average_score"], row["vote_count"]) for row in run_model(category_sql)] == [
        ("shirt", 5, 4),
        ("mug", 4, 4),
    ]
    pins = [{"sku": sku, "pin_order": index} for index, sku in enumerate(["sold", "new", "jug"])]
    assert [(row["item_id"], row["is_pinned"]) for row in run_model(pinned_sql, pins=pins)] == [
        ("new", True),
        ("jug", True),
        ("shirt", False),
        ("mug", False),
    ]


def test_judging_recipe_corrects_entry_with_harsh_judges(runner_project):
    (recipe,) = find_code_blocks("Judging a contest", "yaml")
    settings = {name.removeprefix("fairrank_"): value for name, value in yaml.safe_load(recipe).items()}
    # Both judges score six entries, 4 points apart. Each also has one entry alone.
    points = {("harsh", "strong"): 6, ("lenient", "weak"): 7}
    points |= {
        (judge, f"shared {n}"): score for judge, score in [("harsh", 4), ("lenient", 8)] for n in range(6)
    }
    votes = [
        {
            "judge_id": judge,
            "entry_id": entry,
            "points": score,
            "created_at": subtract_days(1),
            "criterion": name,
        }
        for (judge, entry), score in points.items()
        for name in ("idea", "execution")
    ]
    build = runner_project.build(**settings | {"votes": votes}, as_of=AS_OF)
    ranked_ids = build.get_ranked_ids()
    assert (ranked_ids[0], ranked_ids[-1], build.warnings) == ("strong", "weak", [])
    assert build.members["harsh"]["member_bias"] < 0 < build.members["lenient"]["member_bias"]
    assert {
        (row["segment"], row["item_id"]) for row in build["segment_ranks"] if row["segment_rank"] == 1
    } == {
        ("idea", "strong"),
        ("execution", "strong"),
    }


@pytest.mark.parametrize(
    ("other_collection", "suggests_tags"), [("gifts", True), (None, True), ("kitchen", False)]
)
def test_duplicate_item_error_suggests_tags_if_collections_differ(
    runner_project, other_collection, suggests_tags
):
    items = [
        {"item_id": "mug", "collection_id": "kitchen", "title": "Mug"},
        {"item_id": "mug", "collection_id": other_collection, "title": "Cup"},
    ]
    errors = runner_project.build(votes=[make_vote("ann", "mug", 5)], items=items, check=False).errors
    assert 'duplicate id "mug"' in errors
    assert ("use item_tags" in errors) == suggests_tags
