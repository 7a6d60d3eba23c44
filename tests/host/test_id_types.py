"""fairrank_id_types: marts whose ids join to the host's tables."""

import random
import uuid

import pytest
import yaml
from fairrank.cli import app
from harness import AS_OF, make_host, make_vote, subtract_days
from host_site import NEXT_DAY
from typer.testing import CliRunner

ID_TYPES = {"item_id": "bigint", "member_id": "integer", "owner_id": "uuid"}
ITEM_IDS = [*range(-1, 12), 2**63 - 1]
OWNER_IDS = [uuid.UUID(int=2**127 + index) for index in range(3)]


def generate_site():
    rng = random.Random(2)
    votes = [
        make_vote(member, item_id, rng.randint(1, 5), subtract_days(rng.uniform(0, 300)), segment="food")
        for member in range(30)
        for item_id in rng.sample(ITEM_IDS[4:], 6)
    ]
    return {
        # Items 0 to 2 have no votes, and so tie with each other and with item 100.
        "items": [{"item_id": n, "owner_id": str(OWNER_IDS[n % 3])} for n in [*ITEM_IDS, 100]],
        "votes": [
            *votes,
            *(make_vote(member, -1, 5, AS_OF, segment="food") for member in range(100, 120)),
            votes[0] | {"voted_at": subtract_days(400)},
        ],
        "item_tags": [{"item_id": item_id, "tag": "all"} for item_id in ITEM_IDS],
        "audit": True,
        "similarity": True,
    }


def convert_ids_to_text(rows):
    return sorted(
        (
            {name: str(value) if name.endswith("_id") else value for name, value in row.items()}
            for row in rows
        ),
        key=repr,
    )


def test_marts_have_typed_ids_and_unchanged_values(project_factory, engine, tmp_path):
    host = project_factory(engine, root=make_host(tmp_path))
    site = generate_site()
    text_build = host.build(**site, as_of=AS_OF)
    test = {"relationships": {"arguments": {"to": "source('raw', 'items')", "field": "item_id"}}}
    model = {"name": "best", "columns": [{"name": "item_id", "data_tests": [test]}]}
    (tmp_path / "models" / "best.sql").write_text("select * from {{ ref('fairrank__item_ranks') }}")
    (tmp_path / "models" / "best.yml").write_text(yaml.safe_dump({"models": [model]}))

    build = host.build(**site, as_of=AS_OF, id_types=ID_TYPES)
    assert [status for name, status in build.statuses.items() if "relationships" in name] == ["pass"]
    for mart in build.marts.keys() - {"run_summary", "rank_history"}:
        assert convert_ids_to_text(build[mart]) == convert_ids_to_text(text_build[mart]) != [], mart
    id_columns = host.run_query("""
        select table_name, column_name, lower(data_type) as data_type from information_schema.columns
        where table_name like 'fairrank%' and column_name similar to '(similar_)?(item|member|owner)_id'
    """)
    assert len(id_columns) > 25
    for table_name, column_name, data_type in (row.values() for row in id_columns):
        if table_name != "fairrank__rank_history":
            assert data_type == ID_TYPES[column_name.removeprefix("similar_")], (table_name, column_name)

    build = host.build(**site, as_of=NEXT_DAY, id_types=ID_TYPES)
    assert {type(row["item_id"]) for row in build["rank_history"]} == {str}
    assert all(row["previous_discounted_rank"] for row in build["rank_changes"])


def test_explain_and_report_read_uuid_ids(duckdb_project, tmp_path):
    first_id, second_id, owner_id = map(str, OWNER_IDS)
    duckdb_project.build(
        votes=[make_vote(1, first_id, 5), make_vote(1, second_id, 2)],
        items=[{"item_id": item_id, "owner_id": owner_id} for item_id in (first_id, second_id)],
        id_types={"item_id": "uuid", "owner_id": "uuid"},
    )
    path = str(duckdb_project.warehouse.path)
    assert f"stands above item {second_id}" in " ".join(
        CliRunner().invoke(app, ["explain", first_id, path]).output.split()
    )
    assert CliRunner().invoke(app, ["report", path, "-o", str(tmp_path / "report.html")]).exit_code == 0


@pytest.mark.parametrize(
    ("member_id", "item_id", "expected_message"),
    [
        ("1", "007", 'the item_id "007" would be changed or lost as bigint'),
        ("1", str(2**63), f'the item_id "{2**63}" would be changed or lost as bigint'),
        ("ann", "7", 'the member_id "ann" would be changed or lost as integer'),
        (str(2**31), "7", f'the member_id "{2**31}" would be changed or lost as integer'),
    ],
)
def test_lossy_id_stops_build_before_any_mart(project, member_id, item_id, expected_message):
    votes = [make_vote("2", "7", 4), make_vote(member_id, item_id, 5)]
    build = project.build(votes=votes, id_types=ID_TYPES, check=False)
    assert expected_message in build.errors
    assert build.marts == {}


@pytest.mark.parametrize(
    ("id_types", "expected_message"),
    [
        ({"item": "bigint"}, 'unknown key "item". Expected one of: item_id, member_id, owner_id'),
        ({"item_id": "float"}, 'fairrank_id_types["item_id"] is "float", but must be text'),
        ("bigint", 'fairrank_id_types is "bigint", but must be a mapping'),
    ],
)
def test_invalid_id_types_are_rejected(duckdb_project, id_types, expected_message):
    build = duckdb_project.build(votes=[make_vote("1", "7", 4)], id_types=id_types, check=False)
    assert expected_message in build.errors
