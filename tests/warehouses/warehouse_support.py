"""Runs programs from the environments that `make test-warehouses` installs, and the self-check with them."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from fairrank.publish.upgrade import load_contracts

from self_check import run as self_check

TEST_DIRECTORY = Path(__file__).parent
REPO = TEST_DIRECTORY.parents[1]
ENVIRONMENTS_DIRECTORY = REPO / ".venvs"

IS_ISOLATED = [name for _, name in socket.if_nameindex()] == ["lo"] and "NO_GCE_CHECK" in os.environ
ISOLATION_MARKS = [
    pytest.mark.warehouses,
    pytest.mark.skipif(
        not IS_ISOLATED, reason="these clients require network isolation; run make test-warehouses"
    ),
]


def run_command(environment, *command, **env):
    """Run `command` with the bin directory of `environment` first on the PATH; None is the current one."""
    bin_directory = (
        ENVIRONMENTS_DIRECTORY / environment / "bin" if environment else Path(sys.executable).parent
    )
    assert bin_directory.exists(), f"{bin_directory} is missing; run make test-warehouses"
    env = {
        "PATH": f"{bin_directory}{os.pathsep}{os.environ['PATH']}",
        "DBT_PROFILES_DIR": TEST_DIRECTORY,
    } | env
    return subprocess.run(
        command,
        env=os.environ | {name: str(value) for name, value in env.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=1200,
    )


def get_python_path(environment):
    """Return a PYTHONPATH with which the packages of `environment` override the installed ones."""
    (site_packages,) = ENVIRONMENTS_DIRECTORY.glob(f"{environment}/lib/*/site-packages")
    return os.pathsep.join([str(site_packages), str(REPO / "scripts")])


def run_self_check(environment, target, *options, **env):
    """Run the self-check script against `target`."""
    command = ["python", self_check.__file__, "--profile", "warehouses", "--target", target, *options]
    return run_command(environment, *command, **env)


def assert_self_check_passed(result):
    assert result.returncode == 0, result.stdout[-6000:]
    assert "equal the known results" in result.stdout
    assert "Could not drop" not in result.stdout


def create_host_project(directory):
    """Create the self-check's dbt project in `directory`, and return its environment variables."""
    host = self_check.HostProject(directory, [])
    # This is what `dbt deps` does, without its start-up time.
    (directory / "dbt_packages").mkdir()
    (directory / "dbt_packages/fairrank").symlink_to(directory / "fairrank")
    return {"FAIRRANK_CHECK_SCHEMA": host.schema, "FAIRRANK_CHECK_AS_OF": self_check.SECOND_AS_OF}


@contextmanager
def run_emulator(environment, script, *arguments):
    """Run the emulator `script` on a free loopback port, and yield the port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = subprocess.Popen(
        [ENVIRONMENTS_DIRECTORY / environment / "bin/python", TEST_DIRECTORY / script, str(port), *arguments]
    )
    try:
        deadline = time.monotonic() + 120
        while not is_listening(port):
            assert server.poll() is None and time.monotonic() < deadline, f"{script} did not start"
            time.sleep(0.1)
        yield port
    finally:
        server.kill()
        server.wait()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def assert_replay_matches(output_path, type_names, schema_only_marts):
    """Assert that replayed marts have the contract types and, except `schema_only_marts`, expected rows."""
    replayed_marts, contract_types = json.loads(output_path.read_text()), load_contracts()
    marts, expected_marts = {}, self_check.load_known_results()
    for mart, rows in replayed_marts.items():
        types = {name: type_names.get(data_type, data_type) for name, (data_type, _) in rows[0].items()}
        # The self-check sets fairrank_id_types.
        id_columns = [
            name for name in types if name.endswith(("item_id", "rival_id")) and "history" not in mart
        ]
        assert types == contract_types[mart] | dict.fromkeys(id_columns, "bigint"), mart
        typed_rows = [{name: (types[name], text) for name, (_, text) in row.items()} for row in rows]
        marts[mart] = (
            expected_marts[mart]
            if mart in schema_only_marts
            else [self_check.parse_row(mart, row) for row in typed_rows]
        )
    differences = list(self_check.find_differences(marts, expected_marts))
    assert not differences, "\n".join(differences)
