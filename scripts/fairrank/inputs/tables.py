"""Opens an input as a table that DuckDB can scan."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from urllib.parse import quote

import duckdb

from fairrank.inputs.context import InputContext
from fairrank.inputs.csv_layout import CsvLayout, detect_layout
from fairrank.inputs.csv_repair import repair_files
from fairrank.inputs.decoding import read_blocks, read_first_lines
from fairrank.inputs.files import InputFile
from fairrank.inputs.frames import write_parquet
from fairrank.inputs.limits import MAX_ROW_LENGTH
from fairrank.inputs.roles import TOTAL_LABELS
from fairrank.inputs.schemas import merge_names, validate_file_columns
from fairrank.sql import quote_input_path, quote_literal


@dataclass(frozen=True)
class Table:
    """`relation` is a from clause with the columns c0, c1, ...

    `delimiter` is that of the user's file. `repair_predicate` is true for a row that requires a repair.
    `frame_types` are the column types of an in-memory table before it was copied, by index.
    """

    relation: str
    names: Sequence[str]
    types: Sequence[str]
    is_text: bool = True
    delimiter: str | None = None
    repair_predicate: str = "false"
    frame_types: Mapping[int, str] = field(default_factory=dict)


def open_text_in_place(context: InputContext, files: Sequence[InputFile]) -> Table | None:
    """Return None unless `files` are text that may be readable without a copy."""
    if not files or context.options.encoding or len({(file.format, file.is_gzip) for file in files}) > 1:
        return None
    if files[0].format == "json":
        return None if _needs_transcoding(context, files) else _open_json(context, files)
    if files[0].format != "csv" or context.options.quote == "none":
        return None
    layouts = {_detect_regular_layout(context, file) for file in files}
    if len(layouts) > 1 or not (layout := layouts.pop()):
        return None
    paths = [file.path for file in files]
    open_csv = partial(_open_csv, paths, files[0].is_gzip, layout, layout.delimiter, context.options.header)
    # DuckDB 1 accepts a row with an extra empty field regardless of nullstr, so it needs another scan.
    if duckdb.__version__.startswith("1."):
        query = f"from {open_csv(detect_extra_field=True).relation} where extra_field is not null limit 1"
        if context.database.execute(query).fetchall():
            return None
    table = open_csv()
    return replace(table, repair_predicate=_build_repair_predicate(len(layout.names)))


def open_table(context: InputContext, files: Sequence[InputFile]) -> Table:
    """Open any input, through a copy if necessary. An invalid text file raises an error with the line."""
    if not files:
        names, frame_types = write_parquet(context, path := context.create_copy_path("table.parquet"))
        return replace(open_parquet(context, [path]), names=names, frame_types=frame_types)
    if files[0].format == "parquet":
        is_partitioned = bool(files[0].partitions)
        names_by_file = {
            file.name: open_parquet(context, [file.path], is_partitioned).names for file in files
        }
        validate_file_columns(context, names_by_file, str.lower)
        return open_parquet(context, [file.path for file in files], is_partitioned)
    if files[0].format == "json":
        if _needs_transcoding(context, files):
            return _open_json(
                context, [_transcode_file(context, file, index) for index, file in enumerate(files)]
            )
        # DuckDB's error for an invalid byte would not name the encoding option.
        for file in files:
            deque(read_blocks(context, file), maxlen=0)
        return _open_json(context, files)
    if files[0].format == "workbook":
        from fairrank.inputs.workbooks import convert_workbook

        files = [
            convert_workbook(context, file, context.create_copy_path(f"sheet_{index}.csv"))
            for index, file in enumerate(files)
        ]
        # Options that are set for all inputs do not describe the converted sheets.
        context = replace(context, options=replace(context.options, delimiter=",", quote='"', encoding=None))
    layout = repair_files(context, files, path := context.create_copy_path("repaired.csv"))
    return _open_csv([path], False, layout, ",", has_header=True)


def open_parquet(context: InputContext, paths: Sequence[Path], is_partitioned: bool = False) -> Table:
    relation = (
        f"read_parquet({_quote_paths(paths)}, union_by_name = true, {_build_hive_argument(is_partitioned)})"
    )
    names, types = _describe_relation(context, relation)
    return Table(_alias_by_index(relation, len(names)), names, types, is_text=False)


def _detect_regular_layout(context: InputContext, file: InputFile) -> CsvLayout | None:
    """Return None if `file` is known to require a repair before DuckDB scans it."""
    if file.partitions or file.requires_repair:
        return None
    lines = read_first_lines(context, file)
    layout = detect_layout(context, file.name, lines)
    is_padded = f"{layout.delimiter} " in lines[0] or f" {layout.delimiter}" in lines[0]
    # DuckDB infers the line ending from the first line break, even inside a quoted field.
    is_multiline = lines[0].count('"') % 2
    return None if layout.start_line > 1 or is_padded or is_multiline else layout


def _needs_transcoding(context: InputContext, files: Sequence[InputFile]) -> bool:
    """DuckDB reads JSON only as UTF-8 without a BOM, and with one compression for all files."""
    return bool(context.options.encoding) or any(
        file.has_bom or file.is_gzip != files[0].is_gzip for file in files
    )


def _transcode_file(context: InputContext, file: InputFile, index: int) -> InputFile:
    directories = [f"{name}={quote(value, safe='')}" for name, value in file.partitions.items()]
    path = context.create_copy_path(str(index), *directories, file.path.name)
    with path.open("w", encoding="utf-8") as stream:
        stream.writelines(read_blocks(context, file))
    return replace(file, path=path, is_gzip=False)


def _open_json(context: InputContext, files: Sequence[InputFile]) -> Table:
    arguments = (
        f"{_build_compression_argument(files[0].is_gzip)}, records = true, "
        f"{_build_hive_argument(bool(files[0].partitions))}"
    )
    # A key may first appear on the last line, so every line is sampled.
    names_by_file = {
        file.name: _describe_relation(
            context,
            f"read_json({quote_input_path(file.path)}, {arguments}, sample_size = -1, maximum_depth = 1, "
            "map_inference_threshold = -1, field_appearance_threshold = 0)",
        )[0]
        for file in files
    }
    # DuckDB matches keys case-sensitively, but rejects column names that differ only in case.
    validate_file_columns(context, names_by_file, str)
    names = merge_names(names_by_file.values(), str.lower)
    columns = ", ".join(f"{quote_literal(name)}: 'varchar'" for name in names)
    paths = _quote_paths([file.path for file in files])
    relation = f"read_json({paths}, {arguments}, format = 'auto', columns = {{{columns}}})"
    return Table(_alias_by_index(relation, len(names)), names, ["VARCHAR"] * len(names))


def _open_csv(
    paths: Sequence[Path],
    is_gzip: bool,
    layout: CsvLayout,
    delimiter: str,
    has_header: bool,
    detect_extra_field: bool = False,
) -> Table:
    columns = ", ".join(f"c{index}: 'varchar'" for index in range(len(layout.names)))
    projection, padding_arguments = "nullif(columns(*), '')", ""
    if detect_extra_field:
        columns += ", extra_field: 'varchar'"
        projection, padding_arguments = "extra_field", ", null_padding = true, parallel = false"
    # With the default nullstr, DuckDB would accept a shifted row whose extra last field is empty.
    relation = f"""(
        select {projection} from read_csv(
            {_quote_paths(paths)}, {_build_compression_argument(is_gzip)}, auto_detect = false,
            columns = {{{columns}}}, header = {has_header}, delim = {quote_literal(delimiter)},
            quote = '"', escape = '"', strict_mode = true, max_line_size = {MAX_ROW_LENGTH},
            hive_partitioning = false, nullstr = chr(1){padding_arguments}
        ))"""
    return Table(relation, layout.names, ["VARCHAR"] * len(layout.names), delimiter=layout.delimiter)


def _build_repair_predicate(column_count: int) -> str:
    """Match a row that starts with a total label, or has padding before a quotation mark.

    DuckDB validates UTF-8 only in the columns that a query reads, and this reads them all.
    """
    columns = [f"c{index}" for index in range(column_count)]
    has_total_label = (
        f"regexp_full_match(coalesce({', '.join(columns)}), '(?i) *({'|'.join(TOTAL_LABELS)}) *')"
    )
    branches = " ".join(
        f"when prefix({column}, ' ') and contains({column}, '\"') then true" for column in columns
    )
    return f"case {branches} else {has_total_label} end"


def _build_hive_argument(is_partitioned: bool) -> str:
    return "hive_types_autocast = false" if is_partitioned else "hive_partitioning = false"


def _build_compression_argument(is_gzip: bool) -> str:
    return f"compression = '{'gzip' if is_gzip else 'uncompressed'}'"


def _quote_paths(paths: Sequence[Path]) -> str:
    return f"[{', '.join(map(quote_input_path, paths))}]"


def _describe_relation(context: InputContext, relation: str) -> tuple[list[str], list[str]]:
    """Return the column names and types."""
    columns = context.database.execute(f"describe from {relation}").fetchall()
    return [column[0] for column in columns], [column[1] for column in columns]


def _alias_by_index(relation: str, column_count: int) -> str:
    return f"{relation} as input_rows({', '.join(f'c{index}' for index in range(column_count))})"
