"""The Python Record Linkage Toolkit."""

from copy import deepcopy
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
import pydantic

from fdrbench.core.errors import InputError
from fdrbench.core.limits import pair_limit, refuse_pairs
from fdrbench.plugins.contracts import Linker, Options
from fdrbench.plugins.importing import Imported
from fdrbench.plugins.randomness import global_seed
from fdrbench.plugins.rules import WrittenRules, automatic_rules, check_rules, partners, rule_keys

_BYTES_PER_PAIR = 320
_CANDIDATES_PER_RECORD = 60
_AGREEMENT = 0.85


class RecordLinkageOptions(Options):
    #: The user's own objects, or their names as module:object.
    indexer: Imported = None
    comparer: Imported = None
    classifier: Imported = None
    #: Rules such as "surname+sex", each one a pass with its own fit. By default they are chosen from the data.
    blocking: WrittenRules = ()
    min_probability: float = pydantic.Field(0.01, gt=0, le=1)
    max_pairs: pydantic.PositiveInt | None = None


class RecordLinkage(Linker[RecordLinkageOptions]):
    """The recordlinkage toolkit: ECM, or your own indexer, comparer and classifier."""

    options_model = RecordLinkageOptions
    requires = ("recordlinkage>=0.16",)
    object_option = "classifier"

    def check_options(self) -> None:
        check_rules(self.options.blocking, self.fields)
        self._description: dict[str, Any] = {}
        self.values = "given" if self.options.comparer else "typed" if self.options.indexer else "cleaned"
        if self.options.blocking and self.options.indexer is not None:
            raise InputError("recordlinkage takes an indexer or blocking rules, not both; drop one.")
        for option, method in (("indexer", "index"), ("comparer", "compute"), ("classifier", "fit")):
            value = getattr(self.options, option)
            if value is not None and (isinstance(value, type) or not hasattr(value, method)):
                raise InputError(f"The option {option!r} must be a recordlinkage object with the method {method}().")

    def __call__(self, a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
        from recordlinkage.index import Block

        a, b = map(_in_nanoseconds, (a, b)) if self.options.comparer else (a, b)
        if self.options.indexer is not None:
            # Indexers and classifiers remember the first files that they meet, so each run has its own copy.
            indexers = [deepcopy(self.options.indexer)]
        else:
            rules = self.options.blocking or automatic_rules(a, b, _CANDIDATES_PER_RECORD)
            indexers = [Block(list(rule)) for rule in rules]
        self._refuse(max(_known_pairs(indexer, a, b) for indexer in indexers))
        algorithms = [each for indexer in indexers for each in getattr(indexer, "algorithms", [indexer])]
        self._description = {
            "tool": f"recordlinkage {version('recordlinkage')}",
            "blocking": ["+".join(_block_of(each) or [type(each).__name__]) for each in algorithms],
            "classifier": type(self.options.classifier).__name__ if self.options.classifier else "ECMClassifier",
            "levels": [],
        }
        with global_seed(self.seed):
            passes = [self._link(indexer, a, b) for indexer in indexers]
        scores = pd.concat([scores for scores in passes if len(scores)] or passes)
        return scores.groupby(level=[0, 1]).max().rename_axis(["a_row", "b_row"]).reset_index()

    def describe(self) -> dict[str, Any]:
        return self._description

    def _link(self, indexer: Any, a: pd.DataFrame, b: pd.DataFrame) -> pd.Series:
        pairs = indexer.index(a, b)
        self._refuse(len(pairs))
        if len(pairs) == 0:
            return pd.Series(np.empty(0), pairs, name="probability")
        comparer = self.options.comparer or self._comparer(indexer)
        vectors = comparer.compute(pairs, a, b)
        self._description["comparisons"] = [
            f"{each.labels_left}: {getattr(each, 'method', each.name)}" for each in comparer.features
        ]
        if self.options.classifier is None:
            scores, levels = _ecm((vectors >= _AGREEMENT).astype(np.int8), min(len(a), len(b)))
            block = "+".join(_block_of(indexer) or ["all"])
            self._description["levels"] += [level | {"field": f"{level['field']} (within {block})"} for level in levels]
        else:
            scores = _classify(deepcopy(self.options.classifier), vectors)
        return scores[~(scores < self.options.min_probability)]

    def _comparer(self, indexer: Any) -> Any:
        from recordlinkage import Compare

        comparer = Compare()
        for field in self.fields:
            # Names that the block makes equal need no slow comparison.
            if field.kind in ("name", "text") and field.name not in (_block_of(indexer) or ()):
                comparer.string(field.name, field.name, "jarowinkler", _AGREEMENT, label=field.name)
            else:
                comparer.exact(field.name, field.name, label=field.name)
        return comparer

    def _refuse(self, pairs: int) -> None:
        limit = pair_limit(_BYTES_PER_PAIR, self.options.max_pairs)
        refuse_pairs("recordlinkage", pairs, limit, "block on more fields")


def _in_nanoseconds(records: pd.DataFrame) -> pd.DataFrame:
    """recordlinkage compares dates of no other type. Those before 1678 or after 2261 do not fit it."""
    dates = {name: column for name, column in records.items() if column.dtype.kind == "M"}
    return records.assign(
        **{name: day.where(day.dt.year.between(1678, 2261)).dt.as_unit("ns") for name, day in dates.items()}
    )


def _block_of(algorithm: Any) -> list[str] | None:
    """The fields on which all of an algorithm's pairs agree, if those alone decide its pairs."""
    from recordlinkage.index import Block, Full
    from recordlinkage.utils import listify

    if isinstance(algorithm, Block) and algorithm.right_on in (None, algorithm.left_on):
        return listify(algorithm.left_on)
    return [] if isinstance(algorithm, Full) else None


def _known_pairs(indexer: Any, a: pd.DataFrame, b: pd.DataFrame) -> int:
    """The pairs of an indexer's full and blocked indexes, counted without being built."""
    blocks = map(_block_of, getattr(indexer, "algorithms", [indexer]))
    return sum(int(partners(*rule_keys(a, b, block)).sum()) for block in blocks if block is not None)


def _varying(vectors: pd.DataFrame) -> pd.DataFrame:
    """ECM takes a constant column, such as the blocking field, as evidence for every pair."""
    return vectors.loc[:, (vectors.min() < vectors.max()).to_numpy()]


def _ecm(vectors: pd.DataFrame, most_matches: int) -> tuple[pd.Series, list[dict[str, Any]]]:
    """The pairs' probabilities, and the weights behind them."""
    from recordlinkage import ECMClassifier

    share = min(most_matches / len(vectors), 1)
    varying = _varying(vectors)
    if varying.empty:
        return pd.Series(share * vectors.to_numpy().all(), vectors.index, name="probability"), []
    classifier = ECMClassifier()
    with np.errstate(divide="ignore", invalid="ignore"):
        classifier.fit(varying)
    if classifier.p > share:
        # On weak fields ECM can call a third of all pairs matches, but a record has at most one.
        classifier.kernel.class_log_prior_ = np.log([1 - share, share])
    levels = [
        {"field": str(name), "level": level, "m": m[n], "u": (u := classifier.u_probs[name][n])}
        | {"weight": float(np.log2(m[n] / u)) if m[n] and u else None}
        for name, m in classifier.m_probs.items()
        for n, level in ((1, "agree"), (0, "disagree"))
    ]
    return classifier.prob(varying).rename("probability"), levels


def _classify(classifier: Any, vectors: pd.DataFrame) -> pd.Series:
    """Score with the user's classifier, which is fitted first unless the user has done so."""
    from sklearn.exceptions import NotFittedError

    try:
        classifier.predict(vectors.iloc[:1])
    except NotFittedError:
        vectors = _varying(vectors)
        classifier.fit(vectors)
    if hasattr(classifier.kernel, "predict_proba"):
        return classifier.prob(vectors).rename("probability")
    return pd.Series(1.0, classifier.predict(vectors), name="weight")
