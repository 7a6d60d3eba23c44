"""The package's modules import only from their own layer and lower ones, and only `cli` prints."""

import ast

from harness import REPO

PACKAGE_DIRECTORY = REPO / "scripts" / "fairrank"
LAYERS = [
    {"formatting", "sql", "project"},
    {"errors"},
    {"database", "log", "output"},
    {"inputs"},
    {"config"},
    {"runner"},
    {"explain", "publish", "simulate", "tune"},
    {"report"},
    {"api"},
    {"cli"},
]
LAYER_INDEXES = {name: index for index, names in enumerate(LAYERS) for name in names}


def iter_nodes():
    """Yield (top-level module name, AST node) for the whole package."""
    for path in PACKAGE_DIRECTORY.rglob("*.py"):
        name = path.relative_to(PACKAGE_DIRECTORY).with_suffix("").parts[0]
        if not name.startswith("__"):
            yield from ((name, node) for node in ast.walk(ast.parse(path.read_text())))


def iter_imports():
    for name, node in iter_nodes():
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((name, (prefix + alias.name).split(".")) for alias in node.names)


def test_imports_point_to_lower_layers():
    edges = {
        (name, parts[1]) for name, parts in iter_imports() if parts[0] == "fairrank" and parts[1] != name
    }
    assert ("cli", "api") in edges
    assert [edge for edge in edges if LAYER_INDEXES[edge[0]] <= LAYER_INDEXES[edge[1]]] == []


def test_only_cli_prints():
    assert {name for name, parts in iter_imports() if parts[0] in ("rich", "typer")} == {"cli"}
    assert {name for name, node in iter_nodes() if isinstance(node, ast.Name) and node.id == "print"} <= {
        "cli"
    }
