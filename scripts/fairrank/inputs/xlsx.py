"""Inspects the XML of an .xlsx file as a stream. calamine can only load a whole sheet, as a dense array."""

import functools
import posixpath
from collections.abc import Iterator
from itertools import islice
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from fairrank.inputs.limits import MAX_ROWS_ABOVE_HEADER, MAX_SHEET_CELLS

WORKBOOK_MEMBER = "xl/workbook.xml"
_RELATIONSHIPS_MEMBER = "xl/_rels/workbook.xml.rels"
_SHARED_STRINGS_MEMBER = "xl/sharedStrings.xml"
_BLOCK_SIZE = 65_536
_PREVIEW_SIZE = 1_000_000


def is_sheet_member(member_name: str) -> bool:
    return member_name.startswith("xl/worksheets/")


def list_sheet_members(archive: ZipFile) -> dict[str, str]:
    """Return {sheet name: zip member name}."""
    targets = {
        relationship.get("Id"): posixpath.normpath(posixpath.join("/xl", relationship.get("Target", "")))[1:]
        for relationship in ElementTree.fromstring(archive.read(_RELATIONSHIPS_MEMBER))
    }
    return {
        sheet.attrib["name"]: targets[value]
        for sheet in ElementTree.fromstring(archive.read(WORKBOOK_MEMBER)).iterfind("{*}sheets/{*}sheet")
        for attribute, value in sheet.items()
        if attribute.endswith("}id")
    }


def read_first_rows(archive: ZipFile, member_name: str) -> list[list[str]]:
    """Return the non-empty values of the rows that could be the sheet's header."""
    parser: ElementTree.XMLPullParser[ElementTree.Element] = ElementTree.XMLPullParser()
    with archive.open(member_name) as stream:
        parser.feed(stream.read(_PREVIEW_SIZE))
    elements = (event[-1] for event in parser.read_events())
    rows = (
        [(cell.get("t") == "s", text) for cell in element if (text := "".join(cell.itertext()).strip())]
        for element in elements
        if isinstance(element, ElementTree.Element) and element.tag.endswith("}row")
    )
    first_rows = list(islice(filter(None, rows), MAX_ROWS_ABOVE_HEADER + 1))
    indexes = {int(text) for row in first_rows for is_shared, text in row if is_shared}
    strings = islice(_iterate_shared_strings(archive), max(indexes, default=-1) + 1)
    shared_strings = {index: text for index, text in enumerate(strings) if index in indexes}
    return [
        [shared_strings[int(text)] if is_shared else text for is_shared, text in row] for row in first_rows
    ]


def measure_range(archive: ZipFile, member_name: str) -> tuple[int, int]:
    """Return the last row and the last column that have a value, or stop once they exceed MAX_SHEET_CELLS.

    The <dimension> element is not used, because it can be missing or wrong.
    """
    row = column = last_row = last_column = 0

    def handle_element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, last_row, last_column
        tag = tag.rpartition(":")[2]
        # A row or a cell without a reference follows the previous one.
        if tag == "c":
            if reference := attributes.get("r"):
                letters = reference.rstrip("0123456789")
                row, column = int(reference[len(letters) :]), _parse_column_letters(letters)
            else:
                column += 1
        elif tag in ("v", "is"):
            last_row, last_column = max(last_row, row), max(last_column, column)
        elif tag == "row":
            row, column = int(attributes.get("r", row + 1)), 0

    parser = expat.ParserCreate()
    parser.StartElementHandler = handle_element
    with archive.open(member_name) as stream:
        while last_row * last_column <= MAX_SHEET_CELLS and (block := stream.read(_BLOCK_SIZE)):
            parser.Parse(block)
    return last_row, last_column


@functools.lru_cache(maxsize=1024)
def _parse_column_letters(letters: str) -> int:
    """A is 1, and AA is 27."""
    return functools.reduce(
        lambda number, letter: number * 26 + ord(letter) - ord("A") + 1, letters.upper(), 0
    )


def _iterate_shared_strings(archive: ZipFile) -> Iterator[str]:
    with archive.open(_SHARED_STRINGS_MEMBER) as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag.endswith("}si"):
                # A string is one <t>, or runs of rich text. Its phonetic hints are omitted.
                parts = element.findall("{*}t") + element.findall("{*}r/{*}t")
                yield "".join(part.text or "" for part in parts)
                element.clear()
