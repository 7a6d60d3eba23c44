"""Input validation fails the build with an error message before any mart changes."""

import pytest
from harness import AS_OF, make_vote, subtract_days

VALID_VARS = {
    "votes": [make_vote(f"m{n % 20}", f"i{n % 7}", 1 + n % 5, subtract_days(n)) for n in range(100)],
    "members": [{"member_id": f"m{n}", "is_banned": False} for n in range(20)],
    "items": [{"item_id": f"i{n}", "title": f"Item {n}"} for n in range(7)],
    "as_of": AS_OF,
}


def corrupt_votes(row_count, **overrides):
    return [row | overrides for row in VALID_VARS["votes"][:row_count]] + VALID_VARS["votes"][row_count:]


def rename_column(rows, old_name, new_name):
    return [{new_name if name == old_name else name: value for name, value in row.items()} for row in rows]


# Case id to (var overrides, expected message fragments).
COLUMN_ERROR_CASES = {
    "missing score column": (
        {"votes": rename_column(VALID_VARS["votes"], "score", "Stars")},
        ["votes: ", "score", "Stars", "fairrank_votes_columns"],
    ),
    "missing id column": (
        {"items": rename_column(VALID_VARS["items"], "item_id", "sku")},
        ["items: ", "item_id", "sku", "fairrank_items_columns"],
    ),
    "missing mapped column": ({"votes_columns": {"voted_at": "when"}}, ["votes: ", "when"]),
}
DATA_ERROR_CASES = {
    "duplicate item": (
        {"items": [*VALID_VARS["items"], {"item_id": "i3", "title": "Other"}]},
        ["items: ", '"i3"'],
    ),
    "duplicate member": (
        {"members": [*VALID_VARS["members"], {"member_id": "m4", "is_banned": True}]},
        ["members: ", '"m4"'],
    ),
    "no valid rows": ({"as_of": "1999-01-01"}, ["votes: ", "as_of"]),
    "malformed scores above threshold": (
        {
            "votes": rename_column(corrupt_votes(6, score="fo'ur"), "score", "Stars"),
            "votes_columns": {"score": "Stars"},
        },
        ["votes: ", "6 of 100", '"Stars"', "fo'ur", "max_invalid_share"],
    ),
    "malformed timestamps above threshold": (
        {"votes": corrupt_votes(6, voted_at="03/04/2025")},
        ["votes: ", '"voted_at"', "03/04/2025", "date_format"],
    ),
    "out-of-range scores above threshold": ({"max_score": 4}, ["votes: ", "20 of 100", "max_score"]),
    "sum overflows 38 digits": (
        {
            "votes": [make_vote(None, f"i{n}", 5e8, AS_OF, vote_count=40_000, weight=1) for n in range(7)],
            "vote_half_life_days": 30,
            "accept_purge": True,
        },
        ["votes: ", "too large", "vote_half_life_days"],
    ),
    "unknown items above threshold": (
        {"votes": corrupt_votes(51, item_id="lost", member_id=None)},
        ["lost", "max_unknown_share"],
    ),
}


@pytest.mark.parametrize("case", DATA_ERROR_CASES)
def test_invalid_data_error_reports_cause(project_factory, sql_engine, case):
    overrides, fragments = DATA_ERROR_CASES[case]
    build = project_factory(sql_engine).build(**VALID_VARS | overrides, check=False)
    assert [fragment for fragment in fragments if fragment not in build.errors] == [], build.errors
    assert build.marts == {}


@pytest.fixture(scope="module")
def baseline(project_factory, engine):
    project = project_factory(engine)
    return project, project.build(**VALID_VARS)


def test_valid_input_has_no_warnings(baseline):
    assert baseline[1].warnings == []


@pytest.mark.parametrize("case", COLUMN_ERROR_CASES)
def test_missing_column_error_reports_cause_and_preserves_marts(baseline, case):
    project, baseline_build = baseline
    overrides, fragments = COLUMN_ERROR_CASES[case]
    build = project.build(**VALID_VARS | overrides, check=False)
    assert [fragment for fragment in fragments if fragment not in build.errors] == [], build.errors
    assert build.marts == baseline_build.marts


def test_invalid_data_fails_dbt_run_and_preserves_marts(baseline):
    project, baseline_build = baseline
    build = project.run_dbt("run", **VALID_VARS | {"max_score": 2}, check=False)
    assert "fairrank: votes: 60 of 100" in build.errors
    assert "raise fairrank_max_invalid_share. Nothing was changed." in build.errors
    assert build.marts == baseline_build.marts


def test_exclusions_at_threshold_warn_and_identical_duplicates_pass(runner_project):
    votes = corrupt_votes(5, score="four")
    votes[50:] = [row | {"item_id": "lost", "member_id": None} for row in votes[50:]]
    build = runner_project.build(
        **VALID_VARS
        | {"votes": votes, "items": VALID_VARS["items"] * 2, "members": VALID_VARS["members"] * 2}
    )
    assert any("5 of 100" in line and "four" in line for line in build.warnings), build.warnings
    assert any("50 of 100" in line and "lost" in line for line in build.warnings), build.warnings
    build.assert_matches_reference()


def test_max_invalid_share_is_configurable(runner_project):
    runner_project.build(**VALID_VARS, max_score=4, max_invalid_share=0.2).assert_matches_reference()


def test_all_votes_inactive_warns(runner_project):
    build = runner_project.build(**VALID_VARS | {"as_of": subtract_days(-30), "inactive_votes": "ignore"})
    assert any("inactive_votes" in line for line in build.warnings), build.warnings
    build.assert_matches_reference()
