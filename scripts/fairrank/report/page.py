"""Renders the template, the script and the data into one file of at most MAX_BYTES."""

import base64
import hashlib
from pathlib import Path

import jinja2
from duckdb import DuckDBPyConnection

from fairrank.explain.labels import GLOSSARY, METHOD_DESCRIPTIONS
from fairrank.explain.marts import EXPLAIN_MARTS, Row
from fairrank.output import write_atomically
from fairrank.report.encoding import encode_payload, transpose_records
from fairrank.report.items import DETAILS_BATCH_SIZE, fetch_detail_batches, fetch_entries, fetch_held_items
from fairrank.report.overview import build_script_config, fetch_collections, fetch_overview, fetch_owners

REPORT_MARTS = (
    *EXPLAIN_MARTS,
    "fairrank__excluded_votes",
    "fairrank__item_histograms",
    "fairrank__item_ratings",
    "fairrank__member_ratios",
    "fairrank__owner_ranks",
    "fairrank__rank_changes",
    "fairrank__rank_history",
)
MAX_BYTES = 4_950_000
_MIN_DETAILS_BYTES = 400_000
_MAX_ITEMS = 50_000
_MAX_OWNERS = 10_000
_MAX_TITLE_LENGTH = 160
_MIN_TITLE_LENGTH = 40
_ASSET_DIRECTORY = Path(__file__).with_name("assets")
# Concatenated in this order into one module, so they share one scope.
_SCRIPT_NAMES = (
    "data",
    "elements",
    "router",
    "leaderboards",
    "notices",
    "search",
    "table",
    "movers",
    "alerts",
    "rules",
    "comparison",
    "rivals",
    "dialog",
    "plot",
    "charts",
    "main",
)


def write_report(database: DuckDBPyConnection, title: str, output_path: Path) -> None:
    page = _render_page(database, title)
    with write_atomically(output_path) as temporary_path:
        temporary_path.write_bytes(page)


def _render_page(database: DuckDBPyConnection, title: str) -> bytes:
    overview = fetch_overview(database)
    script = "".join((_ASSET_DIRECTORY / f"{name}.js").read_text("utf-8") for name in _SCRIPT_NAMES)
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(_ASSET_DIRECTORY), autoescape=True)
    template = environment.get_template("report.html")
    context = {
        "title": title,
        "overview": overview,
        "glossary": GLOSSARY,
        "method_descriptions": METHOD_DESCRIPTIONS,
        "script": script,
        # The Content-Security-Policy allows only the script with this hash.
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    remaining_bytes = MAX_BYTES - len(template.render(context).encode())
    return template.render(context | _build_payloads(database, overview, remaining_bytes)).encode()


def _build_payloads(database: DuckDBPyConnection, overview: Row, remaining_bytes: int) -> dict[str, str]:
    """To fit `remaining_bytes`, drop details first, then truncate titles, and drop entries last."""
    entries, title_length = fetch_entries(database, overview, _MAX_ITEMS), _MAX_TITLE_LENGTH
    max_lists_bytes = remaining_bytes - _MIN_DETAILS_BYTES
    while (
        len(lists := _encode_lists(database, overview, entries, title_length)) > max_lists_bytes and entries
    ):
        if title_length > _MIN_TITLE_LENGTH:
            title_length //= 2
        else:
            # Keep slightly less than the proportional share, since fewer rows compress less well.
            entries = entries[: int(0.97 * len(entries) * max_lists_bytes / len(lists))]

    remaining_bytes -= len(lists)
    encoded_batches = []
    for batch in fetch_detail_batches(database, [entry["id"] for entry in entries]):
        encoded_batch = encode_payload(transpose_records(batch))
        remaining_bytes -= len(encoded_batch)
        if remaining_bytes < 0:
            break
        encoded_batches.append(encoded_batch)
    return {"lists_payload": lists, "details_payload": " ".join(encoded_batches)}


def _encode_lists(database: DuckDBPyConnection, overview: Row, entries: list[Row], title_length: int) -> str:
    owners = fetch_owners(database, min(len(entries), _MAX_OWNERS))
    owner_indexes = {owner["id"]: index for index, owner in enumerate(owners)}
    items = [entry | {"title": _truncate_title(entry["title"], title_length)} for entry in entries]
    for item in items:
        item["owner_index"] = owner_indexes.get(item.pop("owner_id"))
    return encode_payload(
        {
            "batch_size": DETAILS_BATCH_SIZE,
            "config": build_script_config(overview),
            "collections": fetch_collections(database, {entry["collection_id"] for entry in entries}),
            "items": transpose_records(items),
            "held_items": fetch_held_items(database, len(entries)),
            "owners": transpose_records(owners),
        }
    )


def _truncate_title(title: str | None, max_length: int) -> str | None:
    return title[:max_length] + "…" if title and len(title) > max_length else title
