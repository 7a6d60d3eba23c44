"""The state of an input while it is prepared."""

from dataclasses import dataclass, field
from pathlib import Path

from duckdb import DuckDBPyConnection

from fairrank.errors import Option
from fairrank.inputs.source import Input


@dataclass(frozen=True, kw_only=True)
class InputContext(Input):
    database: DuckDBPyConnection
    copy_directory: Path
    info_messages: list[str] = field(default_factory=list)

    def add_info_message(self, text: str) -> None:
        if (message := f"{self.name}: {text}") not in self.info_messages:
            self.info_messages.append(message)

    def create_copy_path(self, *parts: str) -> Path:
        """Return a path for a copy of this input, and create its parent directories."""
        path = self.copy_directory.joinpath(self.name, *parts)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def suggest_read_option(self, name: str, value: str) -> Option:
        return Option("read", f"{self.name}.{name}", value)

    def suggest_column(self, role: str, column_name: str | None = "NAME") -> Option:
        return Option("columns", f"{self.name}.{role}", column_name)
