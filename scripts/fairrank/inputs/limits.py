"""The size limits of input files. docs/inputs.md lists them."""

from fairrank.errors import FairrankError

MAX_ROW_LENGTH = 1_000_000
MAX_COLUMNS = 5_000
MAX_ROWS_ABOVE_HEADER = 100
MAX_SHEET_CELLS = 10_000_000
_MIN_DECOMPRESSION_LIMIT = 20_000_000
_MAX_COMPRESSION_RATIO = 200


def validate_decompressed_size(input_name: str, file_name: str, size: int, compressed_size: int) -> None:
    limit = max(_MIN_DECOMPRESSION_LIMIT, _MAX_COMPRESSION_RATIO * compressed_size)
    if size > limit:
        raise FairrankError(
            "decompressed_size_exceeded",
            "{input_name}: {file_name} decompresses to more than {limit:,} bytes, the limit for its size. "
            "Pass the data as an uncompressed file.",
            input_name=input_name,
            file_name=file_name,
            limit=limit,
        )
