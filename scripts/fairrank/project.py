"""Locates the dbt project, and loads its YAML files."""

from pathlib import Path
from typing import Any

import yaml

# PyYAML can be installed without its C extension, which is many times faster.
_YAML_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader


def get_project_directory() -> Path:
    """A wheel contains the dbt project as package data. In a checkout, it is the repository root."""
    package_directory = Path(__file__).resolve().parent
    bundled_directory = package_directory / "dbt"
    return bundled_directory if bundled_directory.is_dir() else package_directory.parents[1]


def load_project_yaml(path: str | Path) -> Any:
    """`path` is absolute, or relative to the project directory."""
    return yaml.load((get_project_directory() / path).read_bytes(), _YAML_LOADER)
