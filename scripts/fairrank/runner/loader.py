"""Loads a `Plan` from the cache, or compiles it in a subprocess."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fairrank.errors import FairrankError
from fairrank.project import get_project_directory
from fairrank.runner.cache import get_or_compute
from fairrank.runner.parameters import create_build_parameters, split_settings
from fairrank.runner.plan import DataTest, Model, Plan

# Most of dbt's objects live until exit, so garbage collection would only add a fifth to the time.
_COMPILER_SCRIPT = "import gc; gc.disable(); from fairrank.runner.compiler import main; main(); gc.freeze()"
_PROJECT_FILES = (
    "dbt_project.yml",
    "profiles.yml",
    "macros/**/*.*",
    "models/**/*.*",
    "tests/invariants/**/*.*",
)
_LIBRARIES = ("dbt-core", "dbt-adapters", "dbt-common", "dbt-duckdb", "duckdb", "jinja2")


def load_plan(settings: Mapping[str, Any], input_types: Mapping[str, Mapping[str, str]]) -> Plan:
    """`input_types` is {input: {column: type}}."""
    compile_settings, runtime_settings = split_settings(settings)
    project_directory = get_project_directory()
    request = {"settings": compile_settings, "input_types": input_types}
    key = json.dumps([request, _hash_sources(project_directory), *map(version, _LIBRARIES)], sort_keys=True)
    result = get_or_compute(
        key, lambda: run_compiler({"project_directory": str(project_directory), **request})
    )
    all_settings = result["settings"] | runtime_settings
    return Plan(
        models={name: Model(**fields) for name, fields in result["models"].items()},
        tests={name: DataTest(**fields) for name, fields in result["tests"].items()},
        message_templates=result["message_templates"],
        formulas=result["formulas"],
        settings=all_settings,
        parameters=create_build_parameters(all_settings),
    )


def run_compiler(request: Mapping[str, Any]) -> Any:
    # Variables that configure another dbt project or build must not affect the cached SQL.
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("DBT_", "FAIRRANK_"))
    }
    environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    with tempfile.TemporaryDirectory(prefix="fairrank-") as directory:
        Path(directory, "request.json").write_bytes(json.dumps(request).encode())
        command = [sys.executable, "-c", _COMPILER_SCRIPT]
        process = subprocess.run(command, cwd=directory, env=environment, capture_output=True)
        if process.returncode:
            raise FairrankError(
                "compiler_crashed",
                "dbt exited with code {exit_code} while compiling: {detail}",
                exit_code=process.returncode,
                detail=process.stderr.decode(errors="replace").strip().rpartition("\n")[2],
            )
        result = json.loads(Path(directory, "result.json").read_bytes())
    if error := result.get("error"):
        raise FairrankError(error["code"], error["template"], **error["values"])
    return result


def _hash_sources(project_directory: Path) -> str:
    """Hash the files that dbt compiles, and this package's modules, which define the cached format."""
    patterns = [
        *((project_directory, pattern) for pattern in _PROJECT_FILES),
        (Path(__file__).parent, "*.py"),
    ]
    digest = hashlib.sha256()
    for directory, pattern in patterns:
        for path in sorted(directory.glob(pattern)):
            digest.update(f"{path.relative_to(directory)}\0".encode() + path.read_bytes() + b"\0")
    return digest.hexdigest()
