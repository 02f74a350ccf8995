"""The public names explain themselves, and what a user would guess works."""

import inspect
import re
from pathlib import Path

import pytest

import fdrbench
from fdrbench.cli.app import app

PUBLIC = {
    name: value
    for module in (fdrbench, fdrbench.datasets, fdrbench.names, fdrbench.testing)
    for name in module.__all__
    if callable(value := getattr(module, name))
}
REFERENCE = (Path(__file__).parent.parent / "docs/reference.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", PUBLIC)
def test_every_public_name_has_a_whole_docstring_and_is_in_the_reference(name):
    value, text = PUBLIC[name], inspect.getdoc(PUBLIC[name])
    described = re.findall(r"\w+", " ".join(re.findall(r"^\**([\w, ]+) : .*\n {4}\S", text, re.MULTILINE)))
    if inspect.isfunction(value):
        assert described == list(inspect.signature(value).parameters)
        assert "Returns\n---" in text or "Raises\n---" in text
    else:
        assert set(getattr(value, "__dataclass_fields__", None) or getattr(value, "model_fields", ())) <= set(described)
    assert ">>> " in text and "docs/" not in text
    assert f"`{name}`" in REFERENCE


def test_every_public_method_has_a_signature():
    methods = [
        method
        for value in PUBLIC.values()
        for name, method in inspect.getmembers(value, inspect.isfunction)
        if not name.startswith("_")
    ]
    assert fdrbench.Result.plot in methods
    for method in methods:
        assert "->" in str(inspect.signature(method)), method


def test_the_reference_lists_the_arguments_of_estimate_and_every_command(command):
    table = REFERENCE.partition("| Argument")[2].partition("\n\n")[0]
    listed = re.findall(r"`(\w+)`", "".join(line.split("|")[1] for line in table.splitlines()[2:]))
    assert sorted(listed) == sorted(inspect.signature(fdrbench.estimate).parameters)
    commands = [
        each.name or each.callback.__name__.replace("_", "-")
        for group in app.registered_groups
        for each in group.typer_instance.registered_commands
    ]
    shown = command("--help").stdout
    assert all(f"`{name}`" in REFERENCE and f"\n  {name} " in shown for name in commands)


def test_the_version(command):
    assert command("--version").stdout == f"fdrbench {fdrbench.__version__}\n"


def test_what_a_user_would_guess(people, tmp_path):
    fields = {field.name: field.kind for field in people.fields}
    result = fdrbench.estimate(people.a, people.b, fields, thresholds=0.9, max_fdr=0.2, repeats=1)
    assert result.curve["threshold"].tolist() == [0.9]
    assert len(result.select(threshold=0.9)) == result.headline["links"] > 0
    assert result.select().equals(result.select(max_fdr=0.2))
    assert f"{len(result.select()):,} links" in repr(fdrbench.load(result.save(tmp_path)))
    assert (tmp_path / "selected.csv").exists()


def test_wrong_guesses_are_told_what_to_write(people, result):
    with pytest.raises(fdrbench.InputError, match="Write two names as in_a=in_b"):
        fdrbench.link(people.a, people.b, {"surname": "apellido"})
    with pytest.raises(fdrbench.InputError, match=r"select\(threshold=0.9\)"):
        result.select()
