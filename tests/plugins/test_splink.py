import pickle

import pandas as pd
import pytest
from fdrbench_adapters.splink_backends import is_splink_4
from plugins.compare import assert_same_pairs

import fdrbench
from fdrbench.plugins.registry import make_linker


@pytest.fixture(autouse=True)
def _splink(need):
    need("splink")


def splinks_own(a, b, settings):
    """A linker of two frames, as a user of splink 4 or 5 would make it."""
    from splink import DuckDBAPI, Linker

    api = DuckDBAPI()
    if is_splink_4():
        return Linker([a, b], settings, api, input_table_aliases=["a", "b"])
    return Linker([api.register(a, dataset_display_name="a"), api.register(b, dataset_display_name="b")], settings)


def own_settings():
    from splink import SettingsCreator, block_on, comparison_library

    names = [comparison_library.LevenshteinAtThresholds(name, 1) for name in ("given_name", "surname")]
    comparisons = [*names, comparison_library.ExactMatch("birth_year")]
    return SettingsCreator("link_only", comparisons, [block_on("sex")], probability_two_random_records_match=0.004)


def estimate_u(linker):
    to_the_end = {} if is_splink_4() else {"min_count_per_level": None}
    linker.training.estimate_u_using_random_sampling(1e5, seed=1, **to_the_end)


def own_training(linker):
    estimate_u(linker)
    linker.training.estimate_parameters_using_expectation_maximisation("l.town = r.town")


@pytest.fixture
def direct(small):
    """splink called directly: the trained linker, and its pairs."""
    linker = splinks_own(*(frame.reset_index(names="unique_id") for frame in (small.a, small.b)), own_settings())
    own_training(linker)
    pairs = linker.inference.predict(0.01).as_pandas_dataframe()
    return linker, pairs[["unique_id_l", "unique_id_r", "match_probability"]]


def test_own_settings_training_and_saved_models_give_splinks_pairs(small, direct, tmp_path):
    linker, expected = direct
    linker.misc.save_model_to_json(str(tmp_path / "model.json"))
    for choice, options in [
        (own_settings(), {"train": own_training}),
        ("splink", {"settings": tmp_path / "model.json"}),
        (linker, {}),
    ]:
        assert_same_pairs(fdrbench.link(small.a, small.b, small.fields, choice, linker_options=options), expected)
    assert pickle.dumps(make_linker(linker, small.fields, {}, 0))


def test_a_model_of_dates_and_codes_as_text_gives_splinks_pairs():
    from splink import SettingsCreator, comparison_library

    files = fdrbench.simulate("nltcs", size_a=60, size_b=80)
    a, b = (
        pd.DataFrame({"Born": pd.to_datetime(file["birth_date"]).dt.strftime("%d/%m/%Y"), "sex": file["sex"]})
        .assign(zip=(file.index % 30 + 100).astype(str))
        .reset_index(names="unique_id")
        for file in (files.a, files.b)
    )
    born = comparison_library.DateOfBirthComparison("Born", input_is_string=True, datetime_format="%d/%m/%Y")
    rule = "substr(l.Born, 7, 3) = substr(r.Born, 7, 3) and l.sex - r.sex = 0"
    settings = SettingsCreator("link_only", [born, comparison_library.LevenshteinAtThresholds("zip", 1)], [rule], 0.01)
    pairs = splinks_own(a, b, settings).inference.predict(0.01).as_pandas_dataframe()
    links = fdrbench.link(a, b, "Born:date,sex,zip", settings, linker_options={"train": lambda linker: None})
    assert_same_pairs(links, pairs[["unique_id_l", "unique_id_r", "match_probability"]])
    a, b = (file.assign(Born=pd.to_datetime(file["Born"], dayfirst=True)) for file in (a, b))
    with pytest.raises(fdrbench.InputError, match="give the field as Born:name"):
        fdrbench.link(a, b, "Born:date,sex", SettingsCreator("link_only", [], [rule]))


def test_untrained_settings_are_trained_quietly(small, capfd, caplog):
    links = fdrbench.link(small.a, small.b, small.fields, own_settings())
    assert 36 < (links["probability"] > 0.5).sum() < 100
    assert (capfd.readouterr(), caplog.text) == (("", ""), "")


def test_the_number_of_links_hardly_varies_with_the_seed():
    files = fdrbench.simulate("nltcs", size_a=2000, size_b=2500, power=0.05)
    runs = [fdrbench.link(files.a, files.b, files.fields, "splink", seed=seed)["probability"] for seed in (1, 2)]
    assert runs[0].sum() == pytest.approx(runs[1].sum(), rel=0.05)
    # With splink's default prior, the probabilities would add up to far fewer than the true pairs.
    assert runs[0].sum() == pytest.approx(len(files.truth), rel=0.4)


def test_sql_in_names_and_values_stays_text(small, hostile, temporary):
    assert_same_pairs(fdrbench.link(*hostile, "splink"), fdrbench.link(small.a, small.b, small.fields, "splink"))
    assert not list(temporary.iterdir())


def test_sql_in_a_name_stays_text_beside_own_settings(small, hostile):
    assert_same_pairs(
        fdrbench.link(*hostile, own_settings()), fdrbench.link(small.a, small.b, small.fields, own_settings())
    )


def test_a_database_error_quotes_no_value(small):
    def fail(linker):
        linker.misc.query_sql("select cast(surname as integer) from a")

    with pytest.raises(fdrbench.PluginError, match="convert string '<value>'"):
        fdrbench.link(small.a, small.b, small.fields, "splink", linker_options={"train": fail})


def test_files_with_nothing_in_common_give_no_links():
    a, b = (pd.DataFrame({"x": range(start, start + 30), "y": range(start, start + 30)}) for start in (0, 100))
    assert make_linker("splink", [fdrbench.Field("x"), fdrbench.Field("y")], {}, 0)(a, b).empty


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"blocking": "sex", "max_pairs": 5000}, r"would hold \d,\d+ pairs"),
        ({"settings": "absent.json"}, "cannot read the option 'settings'"),
        (
            {"settings": {"blocking_rules_to_generate_predictions": ["l.Sex = r.Sex and l.zip = r.zip"]}},
            "use 'zip', and",
        ),
        ({"settings": {"comparisons": []}, "blocking": "sex"}, "put it in your own settings"),
    ],
)
def test_refusals(small, options, message):
    with pytest.raises(fdrbench.InputError, match=message):
        fdrbench.link(small.a, small.b, small.fields, "splink", linker_options=options)


def test_spark_gives_the_pairs_of_duckdb(need, small, direct):
    need("spark")
    model = direct[0].misc.save_model_to_json()
    # The time limit puts Spark in a worker, which ends with the call.
    options = {"settings": model, "backend": "spark"}
    assert_same_pairs(
        fdrbench.link(small.a, small.b, small.fields, "splink", linker_options=options, time_limit=600), direct[1]
    )


@pytest.fixture
def own_model(small):
    """Untidy files with a derived column and a list, a model that uses both, and splink's own weights."""
    from splink import SettingsCreator, block_on, comparison_library

    a, b = (
        file.assign(
            surname=file["surname"].mask(file.index % 4 == 0, file["surname"].str.upper()),
            initials=file["given_name"].str[:1] + file["surname"].str[:1],
            names=[sorted(filter(None, names)) for names in zip(file["given_name"], file["surname"], strict=True)],
        ).reset_index(names="unique_id")
        for file in (small.a, small.b)
    )
    exact = map(comparison_library.ExactMatch, ("surname", "initials", "birth_year"))
    comparisons = [*exact, comparison_library.ArrayIntersectAtSizes("names", 1)]
    linker = splinks_own(a, b, SettingsCreator("link_only", comparisons, [block_on("sex")], 0.004))
    estimate_u(linker)
    linker.training.estimate_parameters_using_expectation_maximisation("l.sex = r.sex")
    return a, b, linker, linker.inference.predict().as_pandas_dataframe()


def test_fields_come_from_the_model_and_thresholds_may_be_match_weights(own_model):
    a, b, linker, pairs = own_model
    result = fdrbench.estimate(a, b, linker=linker, thresholds=[-12, 5], repeats=1)
    assert result.curve["links"].tolist() == [(pairs["match_weight"] >= cut).sum() for cut in (-12, 5)]
    kept = pairs[pairs["match_weight"] >= -12]
    assert_same_pairs(result.links[["a_row", "b_row", "weight"]], kept[["unique_id_l", "unique_id_r", "match_weight"]])


def test_a_low_probability_is_not_cut_off(own_model):
    a, b, linker, pairs = own_model
    result = fdrbench.estimate(a, b, linker=linker, thresholds=[1e-4], repeats=1)
    assert (
        result.curve["links"][0]
        == (pairs["match_probability"] >= 1e-4).sum()
        > (pairs["match_probability"] >= 0.01).sum()
    )


def test_blocking_on_row_ids_is_refused(small):
    settings = {"blocking_rules_to_generate_predictions": ["l.unique_id = r.unique_id"]}
    with pytest.raises(fdrbench.InputError, match="row id"):
        fdrbench.link(small.a, small.b, linker="splink", linker_options={"settings": settings})


def test_a_tuned_weight_keeps_its_scale(own_model):
    a, b, linker, _ = own_model
    choice = {"name": "splink", "options": {"settings": linker.misc.save_model_to_json(), "scale": "weight"}}
    fields = "surname,initials,birth_year,names,sex"
    tuning = fdrbench.tune(
        {"data": {"a": a, "b": b, "fields": fields}, "linkers": choice, "repeats": 1, "store": False}, 0.5
    )
    assert len(fdrbench.link(a, b, config=tuning.configuration)) == tuning.winner["links"]


def test_long_codes_with_gaps_keep_their_digits_as_text():
    frame = pd.DataFrame({"code": [195622781570.0, 195622781571.0, None]})
    settings = {
        "blocking_rules_to_generate_predictions": ["substr(l.code, 12, 1) = substr(r.code, 12, 1)"],
        "comparisons": [
            {
                "comparison_levels": [
                    {"sql_condition": "length(code_l) = 12", "m_probability": 0.99, "u_probability": 0.001},
                    {"sql_condition": "ELSE", "m_probability": 0.01, "u_probability": 0.999},
                ]
            }
        ],
    }
    links = fdrbench.link(frame, frame, linker="splink", linker_options={"settings": settings})
    assert links[["a_row", "b_row"]].to_numpy().tolist() == [[0, 0], [1, 1]]


def test_the_report_gives_the_version_the_rules_and_the_weights(small):
    result = fdrbench.estimate(small.a, small.b, small.fields, "splink", linker_options={"blocking": "sex"}, repeats=1)
    model, page = result.summary["model"], result.page()
    assert model["blocking"] == ['l."sex" = r."sex"'] and f"scored by {model['tool']}" in page
    assert {level["field"] for level in model["levels"]} == set(small.a) and "Exact match on surname" in page


@pytest.mark.parametrize(("decoy_file", "time_limit"), [("larger", None), ("smaller", 100)])
def test_a_trained_model_scores_only_the_decoys_pairs_to_the_same_effect(small, direct, decoy_file, time_limit):
    model, asked = direct[0], {"repeats": 2, "decoy_file": decoy_file, "thresholds": [0.01, 0.5]}
    assert make_linker(model, small.fields, {}, 0).pairwise
    new = fdrbench.estimate(small.a, small.b, small.fields, model, time_limit=time_limit, **asked)
    whole = fdrbench.estimate(small.a, small.b, small.fields, model, linker_options={"train": repr}, **asked)
    assert len(new.decoy_links) > 0
    pd.testing.assert_frame_equal(new.decoy_links, whole.decoy_links)
    pd.testing.assert_frame_equal(new.curve, whole.curve)
