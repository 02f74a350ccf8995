"""Install the plugin that docs/writing-plugins.md builds."""

import re
import subprocess
import sys
from pathlib import Path

import fdrbench
from fdrbench.harness.conformance import check_linker, check_synthesiser
from fdrbench.plugins.registry import list_plugins

PAGE = Path(__file__).parents[2] / "docs" / "writing-plugins.md"


def test_the_documented_plugin_installs_and_conforms_beside_a_broken_one(tmp_path, monkeypatch, small):
    for name, text in re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)```", PAGE.read_text(), re.DOTALL):
        broken = 'broken = "absent_module:Broken"\n' if name == "pyproject.toml" else ""
        (tmp_path / name).write_text(text + broken)
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", tmp_path / "site", tmp_path], check=True, capture_output=True)
    monkeypatch.syspath_prepend(tmp_path / "site")

    problems = {plugin.name: plugin.problem for plugin in list_plugins()}
    assert problems["votes"] is None
    assert "absent_module" in problems["broken"]
    check_linker("votes")
    check_synthesiser("neighbours")
    result = fdrbench.estimate(small.a, small.b, small.fields, "votes", "neighbours", linker_options={"least": 4})
    assert set(result.links["weight"]) == {4, 5}
