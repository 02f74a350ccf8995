import ast
from graphlib import TopologicalSorter
from pathlib import Path

import fdrbench

SOURCE = Path(__file__).parent.parent / "fdrbench"


def imports(node):
    """The modules that a piece of code imports when it runs, inside functions too."""
    if isinstance(node, ast.ImportFrom):
        yield node.module
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports(child)


def test_modules_form_no_cycle_and_the_core_imports_no_plugin():
    graph = {
        ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts): set(imports(ast.parse(path.read_text())))
        for path in SOURCE.rglob("*.py")
    }
    modules = list(TopologicalSorter(graph).static_order())
    assert not [module for module in modules if module.startswith("fdrbench_")]


def test_every_public_name_loads():
    assert all(getattr(fdrbench, name).__doc__ for name in dir(fdrbench))
