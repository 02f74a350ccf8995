import pandas as pd
import pytest
from plugins.compare import assert_same_pairs

import fdrbench
from fdrbench.plugins.registry import make_linker


@pytest.fixture
def toolkit(need):
    need("recordlinkage")
    import recordlinkage

    return recordlinkage


def comparer(toolkit, *exact):
    compare = toolkit.Compare()
    for name in ("given_name", "surname"):
        compare.string(name, name, "jarowinkler", 0.85)
    for name in ("birth_year", "town", *exact):
        compare.exact(name, name)
    return compare


def link(files, linker="recordlinkage", **options):
    return fdrbench.link(files.a, files.b, files.fields, linker, linker_options=options)


def test_ecm_gives_the_toolkits_pairs_without_the_constant_column(toolkit, small):
    vectors = comparer(toolkit).compute(toolkit.Index().block("sex").index(small.a, small.b), small.a, small.b)
    classifier = toolkit.ECMClassifier()
    classifier.fit(vectors)
    expected = classifier.prob(vectors).loc[lambda scores: scores >= 0.01].reset_index()
    assert_same_pairs(link(small, blocking="sex"), expected)
    own = {"indexer": toolkit.Index().block("sex"), "comparer": comparer(toolkit, "sex")}
    assert_same_pairs(link(small, toolkit.ECMClassifier(), **own), expected)


def test_a_trained_classifier_is_used_as_it_is(toolkit, small):
    indexer = toolkit.Index().sortedneighbourhood("birth_year")
    pairs = toolkit.Index().sortedneighbourhood("birth_year").index(small.a, small.b)
    vectors = comparer(toolkit).compute(pairs, small.a, small.b)
    classifier = toolkit.LogisticRegressionClassifier()
    classifier.fit(vectors, vectors.index[vectors.sum(axis=1) >= 3])
    expected = classifier.prob(vectors).loc[lambda scores: scores >= 0.01].reset_index()
    assert_same_pairs(link(small, classifier, indexer=indexer, comparer=comparer(toolkit)), expected)
    assert indexer.algorithms[0].sorting_key_values is None


def test_a_classifier_without_probabilities_gives_weights(toolkit, small):
    links = link(small, toolkit.KMeansClassifier(), blocking="sex")
    assert set(links["weight"]) == {1}


def test_weak_fields_do_not_make_nearly_everything_a_match(toolkit):
    files = fdrbench.simulate("weak", size_a=500, size_b=600, dependence=0.9)
    fields = ["sex", "education", "marital_status", "occupation"]
    links = fdrbench.link(files.a, files.b, fields, "recordlinkage", linker_options={"blocking": "sex"})
    assert links["probability"].sum() < 1.5 * len(files.a)


def test_a_full_index_is_refused_before_it_is_built(toolkit):
    frame = pd.DataFrame({"x": range(300_000)})
    linker = make_linker("recordlinkage", [fdrbench.Field("x")], {"indexer": toolkit.Index().full()}, 0)
    with pytest.raises(fdrbench.InputError, match="90,000,000,000 pairs"):
        linker(frame, frame)


def test_files_with_nothing_in_common_give_no_links(toolkit):
    a, b = (pd.DataFrame({"x": range(start, start + 30)}) for start in (0, 100))
    assert make_linker("recordlinkage", [fdrbench.Field("x")], {}, 0)(a, b).empty


def test_own_comparison_of_dates_from_text_files(toolkit, tmp_path):
    files = fdrbench.simulate("nltcs", size_a=60, size_b=80)
    for name, file in (("a", files.a), ("b", files.b)):
        file.to_csv(tmp_path / f"{name}.csv")
    comparer = toolkit.Compare().date("birth_date", "birth_date").exact("state", "state")
    options = {"comparer": comparer, "blocking": "sex"}
    assert (
        len(
            fdrbench.link(tmp_path / "a.csv", tmp_path / "b.csv", files.fields, "recordlinkage", linker_options=options)
        )
        > 20
    )


def test_the_report_gives_the_version_the_rules_and_the_weights(toolkit, small):
    result = fdrbench.estimate(
        small.a, small.b, small.fields, "recordlinkage", linker_options={"blocking": "sex"}, repeats=1
    )
    assert result.summary["model"]["blocking"] == ["sex"]
    assert all(text in result.page() for text in ("scored by recordlinkage 0.", "surname (within sex)", "jarowinkler"))
