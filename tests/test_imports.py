import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import fdrbench

SOURCE = Path(__file__).parent.parent / "fdrbench"
#: Each subpackage may import only those before it.
LAYERS = "stats matching inputs simulation plugins estimator report results harness analysis names studies guard cli"


def imports(node):
    """The modules that a piece of code imports when it runs, inside functions too."""
    if isinstance(node, ast.ImportFrom):
        yield node.module
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports(child)


@pytest.fixture(scope="module")
def graph():
    return {
        ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts): set(imports(ast.parse(path.read_text())))
        for path in SOURCE.rglob("*.py")
    }


def test_subpackages_import_only_those_below_them(graph):
    def layer(module):
        return next((n for n, name in enumerate(LAYERS.split()) if module.split(".")[:2] == ["fdrbench", name]), -1)

    assert not [(module, other) for module in graph for other in graph[module] if 0 <= layer(module) < layer(other)]


def test_modules_form_no_cycle_and_the_core_imports_no_plugin(graph):
    modules = list(TopologicalSorter(graph).static_order())
    assert not [module for module in modules if module.startswith("fdrbench_")]


def test_every_public_name_loads():
    assert all(getattr(fdrbench, name).__doc__ for name in dir(fdrbench))
