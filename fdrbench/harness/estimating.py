"""The two jobs, on files that are already read."""

from functools import cache, partial

import pandas as pd

from fdrbench.core.files import Files
from fdrbench.harness.assess import assess, fitted
from fdrbench.harness.linking import Linking
from fdrbench.harness.repeats import more_repeats_help, repeats_needed
from fdrbench.harness.settings import MOST_REPEATS, Settings
from fdrbench.harness.trial import Runner
from fdrbench.inputs.truth import Truth
from fdrbench.results.result import Result


def estimate_files(files: Files, truth: Truth | None, settings: Settings, progress: bool | None = None) -> Result:
    files = files.with_decoys_in(settings.decoy_file)
    runner = Runner(files, settings, progress)
    settings = runner.linking.settings
    trial = runner.start()
    # Large files need no estimator to settle the repeats. It then comes last, and takes over the linker's memory.
    estimator = cache(partial(fitted, trial, runner.linking.linker.comparisons()))
    trial = runner.extend(trial, repeats_needed(trial, estimator, settings))
    result = assess(trial, settings, truth, estimator())
    while more_repeats_help(result):
        trial = runner.extend(trial, min(2 * len(trial.runs), MOST_REPEATS))
        result = assess(trial, settings, truth, estimator())
    return result


def link_files(files: Files, settings: Settings) -> pd.DataFrame:
    linking = Linking(files, settings)
    links = linking.run().best_first()
    if settings.thresholds:
        links = links[links.score >= settings.thresholds[0]]
    return files.links_table(links, linking.scale)
