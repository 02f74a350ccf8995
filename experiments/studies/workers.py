"""How much faster a study of over a minute runs on two workers than on one.

python -m studies.workers    (from experiments/)
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from timing import measure_command

DATA = """
[[data]]
name = "names {0}"
simulate = {{ preset = "names", size_a = 8000, size_b = 10000, power = 0.1, seed = {0} }}
"""
STUDY = 'store = false\nlinkers = ["fs", "bipartite"]\nrepeats = 30\n' + "".join(map(DATA.format, range(12)))

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        study = Path(folder, "study.toml")
        study.write_text(STUDY)
        one, two = (measure_command("-m", "fdrbench", "compare", study, "--workers", count) for count in (1, 2))
    assert one.value == two.value, "the results differ"
    print(f"1 worker: {one}\n2 workers: {two}\n{one.wall / two.wall:.2f} times as fast, with the same results")
