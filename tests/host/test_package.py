"""fairrank as a package in a host project."""

import shutil
import subprocess

import pytest
import yaml
from dbt.jsonschemas import jsonschemas
from harness import AS_OF, REPO, make_host, make_vote

VOTES = [make_vote("ann", "mug", 5), make_vote("bob", "mug", 4), make_vote("ann", "jug", 1)]


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """URL of a git repository with the working tree's copy of the dbt project."""
    directory = tmp_path_factory.mktemp("origin") / "fairrank"
    for subdirectory in ("macros", "macros_dbt1", "models", "seeds", "tests"):
        shutil.copytree(
            REPO / subdirectory, directory / subdirectory, ignore=shutil.ignore_patterns("__pycache__")
        )
    shutil.copy(REPO / "dbt_project.yml", directory)
    git = ["git", "-C", directory, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in ("init", "add .", "commit --no-gpg-sign --message=Release", "tag v1"):
        subprocess.run([*git, *command.split()], check=True, capture_output=True)
    return directory.as_uri()


def test_git_install_builds_on_host_tables_without_warnings(
    project_factory, engine, git_url, tmp_path, monkeypatch
):
    variables = {
        "fairrank_votes": "{{ ref('shop', 'reviews') }}",
        "fairrank_votes_columns": {"score": "stars"},
        "fairrank_items": "{{ source('raw', 'items') }}",
        "fairrank_half_life_days": 7,
    }
    files = {
        "dbt_project.yml": yaml.safe_dump({"name": "shop", "profile": "fairrank", "vars": variables}),
        "packages.yml": yaml.safe_dump({"packages": [{"git": git_url, "revision": "v1"}]}),
        "models/sources.yml": "sources: [{name: raw, tables: [{name: votes}, {name: items}]}]",
        "models/reviews.sql": "select member_id, item_id, score as stars from {{ source('raw', 'votes') }}",
        "models/best.sql": "select title from {{ ref('fairrank', 'fairrank__item_ranks') }}"
        " where rating_rank = 1",
    }
    (tmp_path / "models").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    host = project_factory(engine, root=tmp_path)
    host.write_input("votes", VOTES)
    host.write_input("items", [{"item_id": "mug", "title": "Mug"}, {"item_id": "jug", "title": "Jug"}])
    deps_process = host.start_dbt("deps")
    output, _ = deps_process.communicate()
    assert deps_process.returncode == 0, output

    # dbt checks for deprecated YAML only on the adapters in this set. Its schema lacks `unlogged`.
    monkeypatch.setattr(jsonschemas, "_JSONSCHEMA_SUPPORTED_ADAPTERS", {"duckdb"})
    build = host.build("--warn-error", reparse=True)
    assert build.warnings == []
    assert host.run_query("select title from main.best") == [{"title": "Mug"}]
    assert '"half_life_days": 7' in build.summary["settings"]
    assert [name for name in build.statuses if "fairrank_demo" in name] == []


def test_unconfigured_host_fails_instead_of_building_demo(duckdb_project):
    build = duckdb_project.build(check=False)
    assert not build.success
    assert "fairrank: " in build.errors and "fairrank_votes" in build.errors
    assert build.marts == {}


def test_host_can_disable_duckdb_memory_limit(project_factory, tmp_path):
    host = make_host(tmp_path)
    with open(host / "dbt_project.yml", "a") as config:
        yaml.safe_dump({"on-run-start": "set memory_limit = '-1'"}, config)
    project_factory(root=host).build(votes=VOTES, as_of=AS_OF).assert_matches_reference()


def test_compile_and_docs_succeed_before_first_build(project):
    build_vars = {"votes": "{{ source('raw', 'votes') }}", "as_of": AS_OF}
    project.run_dbt("compile", **build_vars)
    project.run_dbt("docs", "generate", **build_vars)
    assert (project.directory / "target" / "index.html").exists()


def test_compile_succeeds_before_seeds_are_loaded(project_factory):
    assert set(project_factory(root=REPO).run_dbt("compile").statuses.values()) == {"success"}
