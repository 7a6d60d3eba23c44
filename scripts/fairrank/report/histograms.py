"""Queries the items' histograms, and labels each bin with the scores that it holds."""

from collections import defaultdict

from duckdb import DuckDBPyConnection

from fairrank.explain.marts import ITEM_ID_FILTER, fetch_rows_by_item

# {collection id: {bin: label}}, from the highest bin to the lowest.
BinLabels = dict[str, dict[float, str]]

# An older release has no has_averages, so any total in its input may be an average.
_VOTE_BINS = """(
    select ranks.collection_id, histograms.*
    from fairrank__item_histograms as histograms
    inner join fairrank__item_ranks as ranks using (item_id)
    where not coalesce(has_averages, (select votes_read > rows_read from fairrank__run_summary))
)"""


def fetch_bin_labels(database: DuckDBPyConnection) -> BinLabels:
    """Label the bins that have votes in a collection, so that its items' histograms have the same rows."""
    rows = database.execute(
        f"""
        select collection_id, score, min(min_score), max(max_score) from {_VOTE_BINS}
        group by collection_id, score order by score desc
        """
    ).fetchall()
    labels: BinLabels = defaultdict(dict)
    for collection_id, score, min_score, max_score in rows:
        labels[collection_id][score] = _format_bin(score, min_score, max_score)
    return labels


def fetch_histograms(
    database: DuckDBPyConnection, item_ids: list[str], bin_labels: BinLabels
) -> dict[str, list[tuple[str, int]]]:
    """Return (label, vote count) pairs by item id. An item whose votes include averages has none."""
    bins = fetch_rows_by_item(database, f"from {_VOTE_BINS} where {ITEM_ID_FILTER}", item_ids)
    histograms = {}
    for item_id, rows in bins.items():
        vote_counts = {row["score"]: row["vote_count"] for row in rows}
        labels = bin_labels[rows[0]["collection_id"]]
        histograms[item_id] = [(label, vote_counts.get(score, 0)) for score, label in labels.items()]
    return histograms


def _format_bin(score: float, min_score: float | None, max_score: float | None) -> str:
    """An older release stores only the rounded `score`."""
    if min_score is None:
        return f"about {score:,.10g}"
    return " to ".join(dict.fromkeys(f"{bound:,.10g}" for bound in (min_score, max_score)))
