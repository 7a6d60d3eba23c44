"""Parsing of the config file and the command-line options."""

import pytest
from fairrank.config import load_config
from fairrank.errors import FairrankError


def test_config_file_equals_command_line_options(tmp_path):
    config_path = tmp_path / "fairrank.yml"
    config_path.write_text(
        """
        votes: data/votes.csv
        items: items.csv
        item_tags: tags.csv
        votes_columns: {score: "Bob's stars", member_id: null}
        items_columns: {title: 007}
        items_options: {delimiter: tab, header: false}
        half_life_days: 7.5
        as_of: 2025-06-01 10:00:00+02:00
        discount: none
        unrated_scores: [0]
        anonymous_ids: [007, NULL]
        collection_settings: {no: {min_votes: 2}, 007: {prior_votes: p75}}
        """
    )
    from_options = load_config(
        {"votes": str(tmp_path / "data/votes.csv"), "items": str(tmp_path / "items.csv")},
        columns=["score=Bob's stars", "member_id=", "title=007"],
        read_options=["items.delimiter=\\t", "items.header=false"],
        assignments=[
            f"item_tags={tmp_path / 'tags.csv'}",
            "half-life-days=7.5",
            "fairrank_as_of=2025-06-01 10:00:00+02:00",
            "discount=none",
            "unrated_scores=[0]",
            "anonymous_ids=[007, NULL]",
            "collection_settings={no: {min_votes: 2}, 007: {prior_votes: p75}}",
        ],
    )
    assert load_config({}, config_path=config_path) == from_options
    assert from_options.inputs["votes"].columns == {"score": "Bob's stars", "member_id": None}
    assert from_options.settings == {
        "half_life_days": 7.5,
        "as_of": "2025-06-01 10:00:00+02:00",
        "discount": "none",
        "unrated_scores": [0],
        "anonymous_ids": ["007", "NULL"],
        "collection_settings": {"no": {"min_votes": 2}, "007": {"prior_votes": "p75"}},
    }


def test_options_override_config_file(tmp_path):
    config_path = tmp_path / "fairrank.yml"
    config_path.write_text("votes: old.csv\nmin_votes: 3\nvotes_columns: {score: a, item_id: b}\n")
    config = load_config(
        {"votes": "/new.csv"}, ["score=c"], assignments=["min_votes=5"], config_path=config_path
    )
    assert config.settings == {"min_votes": 5}
    assert str(config.inputs["votes"].path) == "/new.csv"
    assert config.inputs["votes"].columns == {"score": "c", "item_id": "b"}


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"paths": {}}, "missing_votes"),
        ({"assignments": ["half_life_days"]}, "invalid_assignment"),
        ({"assignments": ["unrated_scores=[0"]}, "invalid_yaml"),
        ({"columns": ["rating=score"]}, "unknown_role"),
        ({"columns": ["title=name"]}, "unknown_input"),
        ({"read_options": ["sep=;"]}, "unknown_read_option"),
        ({"read_options": ["date_order=us"]}, "invalid_read_option"),
    ],
)
def test_invalid_option_raises_coded_error(arguments, code):
    with pytest.raises(FairrankError) as raised:
        load_config(**{"paths": {"votes": "votes.csv"}, **arguments})
    assert raised.value.code == code
