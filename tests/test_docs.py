"""The manual's examples run, and its links lead somewhere."""

import importlib.util
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUNNABLE = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if RUNNABLE.search(page.read_text())], ids=lambda p: p.name)
def test_examples_run_in_order_in_an_empty_folder(page, tmp_path):
    blocks = RUNNABLE.findall(page.read_text())
    for extra in ("splink", "recordlinkage", "sdv", "rpy2"):
        if any(extra in code for _, code in blocks) and not importlib.util.find_spec(extra):
            pytest.skip(f"{extra} is not installed")
    # Each shell block has its own process, so it is given the page's variables again.
    variables = "".join(re.findall(r"^[A-Z]+=.*\n", "".join(code for _, code in blocks), re.MULTILINE))
    steps = [
        code if kind == "python" else f"subprocess.run(['bash', '-ec', {variables + code!r}], check=True)\n"
        for kind, code in blocks
    ]
    (tmp_path / "example.py").write_text("import subprocess\n" + "".join(steps))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "capture_output": True, "text": True}
    done = subprocess.run([sys.executable, "example.py"], check=False, **options)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings], target
