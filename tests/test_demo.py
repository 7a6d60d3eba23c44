"""The standalone project, on the demo seeds and on user-supplied seeds."""

import csv
import shutil
import subprocess
import sys

import pytest
import reference
from harness import REPO, make_vote

VOTE_RING_ITEM_ID = "i019"
SEED_NAMES = ("votes", "members", "items")

# agate warns about each optional column that is missing from a user's seed.
pytestmark = pytest.mark.filterwarnings("ignore:.*does not match the name of any column")


def read_seed_rows(directory, name):
    with open(directory / "seeds" / f"fairrank_demo_{name}.csv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def standalone_project(project_factory, engine):
    return project_factory(engine, root=REPO)


@pytest.fixture(scope="module")
def demo_build(standalone_project):
    return standalone_project.build("--warn-error")


def test_seeds_match_generator_output(tmp_path):
    subprocess.run([sys.executable, REPO / "scripts" / "make_demo_seeds.py", tmp_path], check=True)
    generated_files = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert generated_files == {path.name: path.read_bytes() for path in (REPO / "seeds").glob("*.csv")}


def test_demo_matches_reference_as_of_latest_vote(demo_build):
    demo_build.assert_matches_reference(
        reference.rank_site(*(read_seed_rows(REPO, name) for name in SEED_NAMES), as_of="latest")
    )


def test_vote_ring_item_rank_differs_by_method(demo_build):
    ceramics = [
        row for row in demo_build.items.values() if row["collection_id"] == "ceramics" and row["rating_rank"]
    ]
    ranks = {
        method: 1
        + sum(
            row[f"{method}_rating"] > demo_build.items[VOTE_RING_ITEM_ID][f"{method}_rating"]
            for row in ceramics
        )
        for method in reference.METHODS
    }
    assert ranks == {"unweighted": 11, "weighted": 2, "guarded": 20}


def test_custom_votes_exclude_demo_rows(project_factory):
    project = project_factory(root=REPO)
    project.run_dbt("seed")
    votes = [make_vote("m0001", "i001", 2), make_vote("ann", "mug", 4)]
    build = project.build("--select=+fairrank__item_ranks", votes=votes, input_format="csv")
    assert sorted(build.members) == ["ann", "m0001"]
    assert {key: row["title"] for key, row in build.items.items()} == {"i001": None, "mug": None}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    directory = tmp_path_factory.mktemp("checkout")
    for subdirectory in ("macros", "models", "seeds", "tests/invariants"):
        shutil.copytree(REPO / subdirectory, directory / subdirectory)
    shutil.copy(REPO / "dbt_project.yml", directory)
    return directory


def replace_seeds(checkout, **contents):
    for name, content in contents.items():
        (checkout / "seeds" / f"fairrank_demo_{name}.csv").write_text(content, encoding="utf-8")


def test_replaced_seeds_preserve_columns_ids_and_utc_offsets(project_factory, engine, checkout):
    project = project_factory(engine, root=checkout)
    replace_seeds(
        checkout, votes="member_id,item_id,score\n1,2,3\n", members="member_id\n1\n", items="item_id\n2\n"
    )
    project.run_dbt("seed")
    # Only DuckDB can keep a seed column as text without knowing its name.
    header = "Stars,Item ID,USER,Voted-At" if engine == "duckdb" else "score,item_id,member_id,voted_at"
    replace_seeds(
        checkout,
        votes=f"{header}\n"
        "1,007,01,2025-05-20T10:00:00+02:00\n"
        "4.5,007,01,2025-05-20T09:00:00Z\n"
        "2,\t7\u00a0,1,2025-05-19T09:00:00Z\n",
        members="member_id\n01\n1\n",
        items="Title,item_id\nIt's 100% Bond,007\n1984,7\n",
    )
    build = project.build(
        votes_columns={"score": "Stars", "member_id": "USER"} if engine == "duckdb" else None
    )
    assert {key: (row["title"], row["average_score"]) for key, row in build.items.items()} == {
        "007": ("It's 100% Bond", 4.5),
        "7": ("1984", 2),
    }
    assert sorted(build.members) == ["01", "1"]


@pytest.mark.postgres
def test_seed_column_with_inferred_type_is_rejected(project_factory, checkout):
    replace_seeds(checkout, votes="ITEM_ID,score\n007,4\n")
    build = project_factory("postgres", root=checkout).build(check=False)
    assert not build.success
    assert '"ITEM_ID"' in build.errors and "column_types" in build.errors


def test_replacing_only_votes_seed_fails_with_error(project_factory, checkout):
    shutil.copytree(REPO / "seeds", checkout / "seeds", dirs_exist_ok=True)
    replace_seeds(checkout, votes="item_id,score\n" + "".join(f"film-{n},4\n" for n in range(120)))
    build = project_factory(root=checkout).build(check=False)
    assert not build.success
    assert "fairrank: " in build.errors and "film-" in build.errors
    assert "item_ranks" not in build.marts


def test_votes_seed_builds_with_members_and_items_disabled(project_factory, checkout):
    replace_seeds(checkout, votes="item_id,score\nfilm,4\nfilm,5\n")
    build = project_factory(root=checkout).build(members=False, items=False)
    assert {key: row["average_score"] for key, row in build.items.items()} == {"film": 4.5}
