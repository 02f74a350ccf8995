import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

SOURCE = Path(__file__).parent.parent / "fdrbench"
#: Each part may import only those before it.
LAYERS = """core matching inputs datasets plugins estimator report results names harness analysis review studies api
testing cli"""
#: These only gather public names, and nothing imports them.
FRONTS = {"fdrbench.names.steps", "fdrbench.__main__", "fdrbench.__init__"}


@pytest.fixture(scope="module")
def trees():
    paths = SOURCE.rglob("*.py")
    return {".".join(p.relative_to(SOURCE.parent).with_suffix("").parts): ast.parse(p.read_bytes()) for p in paths}


@pytest.fixture(scope="module")
def graph(trees):
    """What each module imports: at its top, inside functions, or only for type checkers."""

    def imports(tree):
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module
                yield from filter(trees.get, (f"{node.module}.{alias.name}" for alias in node.names))

    return {module: set(imports(tree)) for module, tree in trees.items()}


def test_each_part_imports_only_those_below_it(graph):
    def layer(module):
        return LAYERS.split().index(module.split(".")[1]) if module.startswith("fdrbench.") else -1

    inner = graph.keys() - FRONTS
    assert not [(module, other) for module in inner for other in graph[module] if layer(module) < layer(other)]
    assert not [module for module in inner if "fdrbench" in graph[module] and not module.startswith("fdrbench.cli")]


def test_modules_form_no_cycle_and_the_core_imports_no_plugin(graph):
    modules = list(TopologicalSorter(graph).static_order())
    assert not [module for module in modules if module.startswith("fdrbench_")]


def test_each_type_name_has_one_meaning(trees):
    def types(tree):
        for node in tree.body:
            targets = [node.target] if isinstance(node, ast.AnnAssign) else getattr(node, "targets", [])
            names = [node.name] if isinstance(node, ast.ClassDef) else map(ast.unparse, targets)
            yield from (name for name in names if name[0].isupper() and not name.isupper())

    counts = Counter(name for module, tree in trees.items() if ".cli." not in module for name in types(tree))
    assert [name for name, count in counts.items() if count > 1] == []
