"""Lets a command read a piped input more than once."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from fairrank.config import Config
from fairrank.inputs.source import Input


@contextmanager
def buffer_pipes(configs: Sequence[Config]) -> Iterator[list[Config]]:
    """Yield `configs` with each pipe replaced by a temporary file of the same name."""
    with tempfile.TemporaryDirectory(prefix="fairrank-") as directory:

        @cache
        def copy_pipe(path: Path) -> Path:
            copy_path = Path(tempfile.mkdtemp(dir=directory), path.name)
            with path.open("rb") as pipe, copy_path.open("wb") as stream:
                shutil.copyfileobj(pipe, stream)
            return copy_path

        def buffer_input(source: Input) -> Input:
            pipes = [path for path in source.list_files() if not path.is_file()]
            return replace(source, data=copy_pipe(pipes[0])) if pipes else source

        yield [
            replace(config, inputs={name: buffer_input(source) for name, source in config.inputs.items()})
            for config in configs
        ]
