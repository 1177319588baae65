"""The rules of the code's layout that import-linter cannot hold."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import playground

PACKAGE = Path(playground.__file__).parent
FILES = {
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for file in PACKAGE.rglob("*.py")
}
TREES = {name: ast.parse(file.read_text("utf-8")) for name, file in FILES.items()}
OWNERS = {"state", "hand", "display", "messages", "player", "answering", "mouse", "documents", "session"}


def imported_by(module):
    package = module if FILES[module].stem == "__init__" else module.rpartition(".")[0]
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{source}.{each.name}" if f"{source}.{each.name}" in FILES else source for each in node.names)


def test_no_modules_import_each_other_in_a_circle():
    order = TopologicalSorter({name: FILES.keys() & imported_by(name) for name in FILES}).static_order()
    assert len(list(order)) == len(FILES)


def test_no_algorithm_imports_scipy_which_the_browser_lacks():
    def packages(module):
        plain = (each.name for node in ast.walk(TREES[module]) if isinstance(node, ast.Import) for each in node.names)
        return {name.partition(".")[0] for name in (*plain, *imported_by(module))}

    parts = tuple(f"playground.{part}" for part in ("algorithms", "plotting", "numerics", "core"))
    assert [name for name in FILES if name.startswith(parts) and "scipy" in packages(name)] == []


def test_no_folder_but_core_has_over_twenty_modules():
    sizes = Counter(file.parent for file in FILES.values())
    assert [folder.name for folder, size in sizes.items() if size > 20] == ["core"]


def test_only_the_interaction_writes_its_own_fields_and_emits_its_own_signals():
    def is_owner(node):
        return getattr(node, "attr", getattr(node, "id", "")).lstrip("_") in OWNERS

    offences = [
        f"{name}: {ast.unparse(node)}"
        for name, tree in TREES.items()
        if name.startswith(("playground.gui", "playground.interaction"))
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and (
            (isinstance(node.ctx, ast.Store) and is_owner(node.value))
            or (node.attr == "emit" and is_owner(getattr(node.value, "value", None)))
        )
    ]
    assert offences == []
