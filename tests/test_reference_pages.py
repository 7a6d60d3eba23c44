"""The reference pages document every setting, mart, role and column alias."""

import re

from fairrank.inputs.roles import COLUMN_ALIASES, REQUIRED_ROLES, ROLE_KINDS, ROLES
from harness import REPO


def test_settings_page_documents_every_setting():
    rules = (REPO / "macros" / "settings" / "setting_rules.sql").read_text()
    names = set(re.findall(r"^ {8}'(\w+)':", rules, re.MULTILINE)) - {"unit_tests"}
    page = (REPO / "docs" / "settings.md").read_text()
    assert "half_life_days" in names
    assert [name for name in names if f"`{name}`" not in page] == []


def test_tables_page_documents_every_mart():
    marts = {path.stem for path in (REPO / "models" / "marts").rglob("*.sql")}
    assert set(re.findall(r"`(fairrank__\w+)`", (REPO / "docs" / "tables.md").read_text())) == marts


def parse_table(page_name, first_heading):
    """Return the code spans of each cell, by row, of the Markdown table that starts with `first_heading`."""
    page = (REPO / "docs" / page_name).read_text()
    table = page[page.index(f"\n| {first_heading} |") :].strip().partition("\n\n")[0]
    return [[re.findall("`(.+?)`", cell) for cell in row.split("|")[1:-1]] for row in table.splitlines()[2:]]


def test_aliases_page_equals_alias_table():
    expected = [[[row["role"]], row.get("when", []), row["aliases"]] for row in COLUMN_ALIASES]
    assert parse_table("column-aliases.md", "role") == expected


def test_aliases_page_defines_every_layout():
    conditions = {condition for row in COLUMN_ALIASES for condition in row.get("when", [])}
    assert {row[0][0] for row in parse_table("column-aliases.md", "layout")} == conditions - ROLES.keys()


def test_inputs_page_equals_roles_table():
    rows = parse_table("inputs.md", "input")
    assert {name: required for (name,), required, _ in rows} == REQUIRED_ROLES
    assert {name: required + optional for (name,), required, optional in rows} == ROLES
    assert ROLE_KINDS.keys() == {role for roles in ROLES.values() for role in roles}
