"""The self-check on the oldest supported PostgreSQL version."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import warehouses
from harness import REPO

from self_check import run as self_check


@pytest.mark.postgres
@pytest.mark.skipif(not shutil.which("micromamba"), reason="micromamba installs this server")
def test_self_check_passes_on_postgres_13(monkeypatch):
    with tempfile.TemporaryDirectory() as directory:
        # The server runs as a separate user, who may lack access to the checkout.
        os.chmod(directory, 0o755)
        prefix = Path(directory, "server")
        install_command = [
            "micromamba",
            "create",
            "--quiet",
            "--yes",
            "--channel=conda-forge",
            "postgresql=13",
        ]
        subprocess.run([*install_command, f"--prefix={prefix}"], check=True)
        with warehouses.run_postgres_server(prefix / "bin", locale=["--locale=C"]) as port:
            for name, value in warehouses.Postgres(port).env.items():
                monkeypatch.setenv(name, value)
            monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
            options = ["--profile=fairrank", "--target=postgres", f"--profiles-dir={REPO}"]
            marts = self_check.build_in_temporary_schema(options)
    assert list(self_check.find_differences(marts, self_check.load_known_results())) == []
