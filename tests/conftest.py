"""Fixtures that provide a `harness.Project` with an empty warehouse."""

import os

import dbt_caches
import harness
import pytest
import runner_harness
import warehouses
from fairrank.runner import loader
from hypothesis import settings


def pytest_configure(config):
    # All tests share one compiled SQL cache, separate from the user's cache.
    os.environ["FAIRRANK_CACHE_DIR"] = str(config.rootpath / ".pytest_cache" / "compiled")
    dbt_caches.install_caches()
    loader.run_compiler = runner_harness.compile_in_process
    settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
    settings.load_profile("seeded")
    config.addinivalue_line("markers", "postgres: builds on a temporary PostgreSQL server")
    config.addinivalue_line("markers", "warehouses: builds with other adapters and versions of dbt")
    config.addinivalue_line("markers", "spark: builds on a temporary Spark cluster")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "postgres_project" in item.fixturenames:
            item.add_marker(pytest.mark.postgres)


@pytest.fixture(scope="session")
def postgres_port():
    binaries = warehouses.find_postgres_binaries()
    if not binaries:
        fail_or_skip = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        fail_or_skip("PostgreSQL's initdb was not found; on Debian, install the package postgresql")
    with warehouses.run_postgres_server(binaries) as port:
        yield port


@pytest.fixture(scope="session")
def project_factory(request, tmp_path_factory):
    """Factory of projects, for fixtures that share a build among tests.

    `root` is the dbt project: a host with fairrank installed, or `harness.REPO` for standalone mode.
    """
    host = harness.make_host(tmp_path_factory.mktemp("host"))

    def create_project(engine="duckdb", root=host):
        directory = tmp_path_factory.mktemp(engine)
        if engine == "runner":
            return runner_harness.RunnerProject(directory)
        if engine == "postgres":
            return harness.Project(
                root, warehouses.Postgres(request.getfixturevalue("postgres_port")), directory
            )
        return harness.Project(root, warehouses.DuckDB(directory), directory)

    return create_project


@pytest.fixture(scope="module", params=["duckdb", pytest.param("postgres", marks=pytest.mark.postgres)])
def engine(request):
    return request.param


@pytest.fixture
def project(project_factory, engine):
    """An empty project, parametrized by `engine`."""
    return project_factory(engine)


@pytest.fixture(scope="module", params=["runner", pytest.param("postgres", marks=pytest.mark.postgres)])
def sql_engine(request):
    """Like `engine`, but on DuckDB the compiled SQL runs without dbt."""
    return request.param


@pytest.fixture
def sql_project(project_factory, sql_engine):
    return project_factory(sql_engine)


@pytest.fixture
def runner_project(project_factory):
    return project_factory("runner")


@pytest.fixture
def subprocess_compiler(monkeypatch):
    """Compile in a subprocess, as the package does outside the tests."""
    monkeypatch.setattr(loader, "run_compiler", runner_harness.compile_in_subprocess)


@pytest.fixture
def duckdb_project(project_factory):
    return project_factory("duckdb")


@pytest.fixture
def postgres_project(project_factory):
    return project_factory("postgres")
