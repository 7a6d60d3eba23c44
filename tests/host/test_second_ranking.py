"""fairrank_schema, in hosts that name their own schemas."""

import json
import re
import shlex

import pytest
import yaml
from fairrank.cli import app
from harness import REPO, make_host, make_vote
from typer.testing import CliRunner

RECIPE = (REPO / "docs/recipes.md").read_text().partition("## A second ranking")[2]
COMMAND, MODEL = re.findall(r"```(?:sh|sql)\n(.*?)```", RECIPE, re.S)
# fairrank has a macro named to_text too.
HOST_MACRO = """
{% macro generate_schema_name(custom_schema_name, node) %}
    {{ var('prefix', 'unset') }}_{{ to_text(custom_schema_name) }}
{% endmacro %}
{% macro to_text(name) %}{{ name }}{% endmacro %}
"""
ENVIRONMENT_MACRO = """
{% macro generate_schema_name(custom_schema_name, node) %}
    {{ generate_schema_name_for_env(custom_schema_name, node) }}
{% endmacro %}
"""


def write_macro(root, source):
    (root / "macros").mkdir()
    (root / "macros" / "naming.sql").write_text(source)


def enable_partial_parsing(host):
    build_options = host.build_cli_options
    host.build_cli_options = lambda variables: [*build_options(variables), "--partial-parse"]


def parse_schemas(host, **options):
    host.run_dbt("parse", "--write-json", reparse=True, **options)
    nodes = json.loads((host.directory / "target" / "manifest.json").read_text())["nodes"].values()
    return {node["schema"] for node in nodes if node["resource_type"] == "model"}


def test_recipe_builds_second_ranking_without_changing_first(project_factory, engine, tmp_path):
    variables = {
        "fairrank_votes": "{{ source('raw', 'votes') }}",
        "fairrank_items": "{{ source('raw', 'items') }}",
    }
    root = make_host(tmp_path, vars=variables, models={"+schema": "ignored_outside_prod"})
    write_macro(root, ENVIRONMENT_MACRO)
    (root / "models" / "both.sql").write_text(MODEL.replace("config(", "config(alias='both_ranks', "))
    (root / "models" / "shop.yml").write_text(
        "sources: [{name: shop, schema: raw, tables: [name: seller_feedback]}]"
    )
    host = project_factory(engine, root=root)
    enable_partial_parsing(host)
    host.prepare_vars = lambda values, input_format: values
    host.write_input(
        "votes", [make_vote(n, "mug" if n % 2 else "jug", 5 if n % 2 else 1) for n in range(200)]
    )
    host.write_input("items", [{"item_id": "mug", "owner_id": "ann"}, {"item_id": "jug", "owner_id": "bob"}])
    feedback = [("ann", 1), ("bob", 5)]
    host.write_input(
        "seller_feedback",
        [
            {"buyer_id": n, "seller_id": seller, "stars": stars}
            for seller, stars in feedback
            for n in range(3)
        ],
    )
    _, *arguments, _, text = shlex.split(COMMAND)
    second_vars = yaml.safe_load(text)
    metrics_query = "select * from {}.int_fairrank__input_sizes order by 1, 2, 3"

    first = host.build("--select", "package:fairrank", reparse=True)
    first_metrics = host.run_query(metrics_query.format("main"))
    assert list(host.directory.rglob("partial_parse.msgpack"))
    check = ("run-operation", "fairrank_check_freshness")
    assert "has not built" in host.run_dbt(*check, check=False, reparse=True, **second_vars).errors

    # In the first ranking's schema, these few votes would be a truncated input.
    assert host.run_dbt(*arguments, reparse=True, **second_vars).marts == first.marts
    assert host.run_query(metrics_query.format("main")) == first_metrics
    assert {row["item_id"] for row in host.read_marts("main_sellers")["rank_history"]} == {"ann", "bob"}
    host.run_dbt(*check, reparse=True, **second_vars)

    host.build("--select", "both", reparse=True)
    assert host.run_query("select item_id, site_rank, seller_rank from main.both_ranks order by 2") == [
        {"item_id": "mug", "site_rank": 1, "seller_rank": 2},
        {"item_id": "jug", "site_rank": 2, "seller_rank": 1},
    ]
    host.run_query("drop schema main_sellers cascade")


@pytest.mark.parametrize(
    ("macro", "variables", "suffix", "expected_schema"),
    [
        ("", {}, "sellers", "main_marts_sellers"),
        (HOST_MACRO, {"prefix": "dev"}, "sellers", "dev_marts_sellers"),
        (HOST_MACRO, {"host": {"prefix": "{{ target.type }}"}}, None, "duckdb_marts"),
    ],
    ids=["default", "host_macro", "unset"],
)
def test_suffix_follows_schema_of_host(project_factory, tmp_path, macro, variables, suffix, expected_schema):
    root = make_host(tmp_path, vars=variables, models={"fairrank": {"+schema": "marts"}})
    write_macro(root, macro)
    host = project_factory(root=root)
    assert parse_schemas(host, votes="raw.votes", schema=suffix) == {expected_schema}


def test_explain_selects_schema(duckdb_project):
    def explain_mug(*options):
        return (
            CliRunner().invoke(app, ["explain", "mug", str(duckdb_project.warehouse.path), *options]).output
        )

    duckdb_project.build(votes=[make_vote("ann", "mug", 4)], schema="first", reparse=True)
    assert "4.000" in explain_mug()
    duckdb_project.build(votes=[make_vote("ann", "mug", 2)], schema="second", reparse=True)
    assert "each of the schemas main_first, main_second. Select one with --schema" in explain_mug()
    assert "2.000" in explain_mug("--schema", "main_second")
    assert 'no ranking in the schema "raw"' in explain_mug("--schema", "raw")


def test_invalid_suffix_is_rejected(duckdb_project):
    build = duckdb_project.build(votes="raw.votes", schema='a"; b', check=False, reparse=True)
    assert "fairrank_schema is" in build.errors and "lower-case letters" in build.errors


def test_partial_parse_follows_suffix_from_environment(project_factory, tmp_path):
    variables = {"fairrank_votes": "raw.votes", "fairrank_schema": "{{ env_var('RANKING', '') }}"}
    host = project_factory(root=make_host(tmp_path, vars=variables))
    enable_partial_parsing(host)
    assert parse_schemas(host, env={"RANKING": "sellers"}) == {"main_sellers"}
    assert parse_schemas(host) == {"main"}
