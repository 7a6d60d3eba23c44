"""Finds the item that a search term names. The report's search.js grades titles by the same rules."""

import re
import unicodedata
from enum import IntEnum

from duckdb import DuckDBPyConnection

from fairrank.errors import FairrankError
from fairrank.formatting import quote_value

_MAX_LISTED_MATCHES = 5
_ARTICLE = "the|an?|les?|la|l'|el|l[ao]s|il|der|die|das"
_TRAILING_ARTICLE = re.compile(rf"^(.+?), ({_ARTICLE})(?= \(|$)")
_LEADING_ARTICLE = re.compile(rf"^({_ARTICLE}) ")
# A year, an edition or another title.
_QUALIFIERS = re.compile(r"( ?\([^()]*\))+$")
# NFKD does not decompose these.
_REPLACEMENTS = {
    "&": " and ",
    "ß": "ss",
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
    **dict(zip("øłđðħ\u0131ς", "olddhi\u03c3", strict=True)),
}

SEARCH_TABLES = {
    "trailing_article": _TRAILING_ARTICLE.pattern,
    "leading_article": _LEADING_ARTICLE.pattern,
    "qualifiers": _QUALIFIERS.pattern,
    "replacements": _REPLACEMENTS,
}


class _Grade(IntEnum):
    """How well a title matches, best first."""

    EXACT = 0
    EXACT_TOKENS = 1
    WHOLE_WORDS = 2
    SUBSTRINGS = 3


def find_item_id(database: DuckDBPyConnection, search_term: str) -> str:
    """Return the item with the id `search_term`, or else the only item whose title matches best."""
    if database.execute("from fairrank__item_ranks where item_id = ?", [search_term]).fetchall():
        return search_term
    matches = _find_best_matches(database, search_term)
    if not matches:
        raise FairrankError(
            "item_not_found", "no ranked item has the id or title {search_term!q}.", search_term=search_term
        )
    if len(matches) > 1:
        raise FairrankError(
            "ambiguous_item",
            "several titles match {search_term!q}. Give an id, such as {matches}.",
            search_term=search_term,
            matches=[f"{item_id} {quote_value(name)}" for item_id, name in matches[:_MAX_LISTED_MATCHES]],
        )
    return matches[0][0]


def _find_best_matches(database: DuckDBPyConnection, search_term: str) -> list[tuple[str, str]]:
    """Return (item id, title or id) pairs. Within a grade, prefer the titles that hold the term verbatim."""
    rows = database.execute(
        "select item_id, coalesce(title, item_id) from fairrank__item_ranks order by vote_count desc, item_id"
    ).fetchall()
    query, verbatim = _normalize_title(search_term), search_term.lower()
    tokens = _tokenize_text(query)
    matches: dict[tuple[int, bool, bool], list[tuple[str, str]]] = {}
    for item_id, name in rows:
        grade = _grade_title(name, query, tokens)
        # A part of an id names no item: 12 is not 123.
        if grade is not None and (name != item_id or grade < _Grade.SUBSTRINGS):
            key = (grade, verbatim != name.lower(), verbatim not in name.lower())
            matches.setdefault(key, []).append((item_id, name))
    return matches[min(matches)] if query and matches else []


def _grade_title(raw_title: str, query: str, tokens: list[str]) -> _Grade | None:
    """`query` is the normalized search term, and `tokens` are its tokens."""
    joined_tokens = _join_tokens(raw_title)
    if not all(token in joined_tokens for token in tokens):
        return None
    title = _normalize_title(raw_title)
    variants = [title, _QUALIFIERS.sub("", title)]
    if query in variants:
        return _Grade.EXACT
    if not tokens:
        return _Grade.SUBSTRINGS if query in title else None
    variants += [_LEADING_ARTICLE.sub("", variant) for variant in variants]
    if "".join(tokens) in map(_join_tokens, variants):
        return _Grade.EXACT_TOKENS
    # Joining the tokens of each word makes "saltglazed" match "Salt-glazed".
    text = f" {' '.join([*_tokenize_text(title), *map(_join_tokens, title.split())])} "
    if all(f" {' '.join(word)} " in text for word in map(_tokenize_text, query.split()) if word):
        return _Grade.WHOLE_WORDS
    return _Grade.SUBSTRINGS if all(token in text for token in tokens) else None


def _normalize_title(title: str) -> str:
    """Turn "Matrix,  The (1999)" into "the matrix (1999)"."""
    return _TRAILING_ARTICLE.sub(r"\2 \1", " ".join(title.lower().split()))


def _tokenize_text(text: str) -> list[str]:
    return unicodedata.normalize("NFKD", text).lower().translate(_FOLDED_CHARACTERS).split()


def _join_tokens(text: str) -> str:
    return "".join(_tokenize_text(text))


class _FoldedCharacters(dict[int, str]):
    """A table for str.translate that is filled on demand."""

    def __missing__(self, code_point: int) -> str:
        """Drop an accent, turn punctuation into a space, and make a symbol such as an emoji its own token."""
        character = chr(code_point)
        category = unicodedata.category(character)
        folded = {"L": character, "N": character, "M": ""}.get(category[0], " ")
        self[code_point] = f" {character} " if category == "So" else _REPLACEMENTS.get(character, folded)
        return self[code_point]


_FOLDED_CHARACTERS = _FoldedCharacters()
