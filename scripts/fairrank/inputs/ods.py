"""Inspects the XML of an .ods file as a stream. calamine loads every sheet, as a dense array."""

from xml.parsers import expat
from zipfile import ZipFile

CONTENT_MEMBER = "content.xml"


def measure_ranges(archive: ZipFile) -> dict[str, tuple[int, int]]:
    """Return {sheet name: (last row, last column)} of the cells that have a value."""
    ranges: dict[str, tuple[int, int]] = {}
    sheet_name, row, column = "", 0, 0

    def handle_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal sheet_name, row, column
        if tag == "table:table":
            sheet_name, row = attributes.get("table:name", ""), 0
        elif tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes or "table:formula" in attributes:
                ranges[sheet_name] = row, max(column, ranges.get(sheet_name, (0, 0))[1])

    parser = expat.ParserCreate()
    parser.StartElementHandler = handle_element
    with archive.open(CONTENT_MEMBER) as stream:
        parser.ParseFile(stream)
    return ranges
