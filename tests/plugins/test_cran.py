"""The adapters of CRAN packages, beside the packages called directly. They skip where those are not installed."""

import subprocess
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from plugins.compare import assert_same_pairs

import fdrbench
from fdrbench.core.files import Files
from fdrbench.core.seeds import derive_seed
from fdrbench.harness.conformance import check_linker
from fdrbench.harness.decoys import DecoySource
from fdrbench.harness.settings import Settings
from fdrbench.plugins.isolation import isolated_linker
from fdrbench.plugins.registry import make_linker

QUICK_FLEXRL = {"iterations": 4, "burn_in": 2, "gibbs_iterations": 4, "gibbs_burn_in": 2}


@pytest.fixture
def rscript(tmp_path):
    """Run R code on the frames `a` and `b`, with the linker's seed, and read the frame `pairs` that it makes."""

    def run(files, code):
        files.a.to_csv(tmp_path / "a.csv", index=False)
        files.b.to_csv(tmp_path / "b.csv", index=False)
        (tmp_path / "direct.R").write_text(f"""
            read <- function(file) data.frame(lapply(read.csv(file, na.strings = ""), function(x) {{
              if (is.integer(x)) as.numeric(x) else x
            }}))
            a <- read("a.csv"); b <- read("b.csv"); seed <- {derive_seed(0, "linker")}; set.seed(seed)
            {code}
            pairs[1:2] <- pairs[1:2] - 1
            write.csv(pairs, "pairs.csv", row.names = FALSE)
        """)
        subprocess.run(["Rscript", "direct.R"], cwd=tmp_path, check=True, capture_output=True)
        return pd.read_csv(tmp_path / "pairs.csv")

    return run


def test_fastlink_gives_the_packages_pairs_whatever_the_text(need, small, hostile, rscript):
    need("fastlink")
    code = """
        text <- c("given_name", "surname")
        fit <- fastLink::fastLink(a, b, names(a), stringdist.match = text, partial.match = text,
          numeric.match = "birth_year", threshold.match = 0.2, tol.em = 1e-6, n.cores = 1)
        pairs <- cbind(fit$matches, fit$posterior)
    """
    assert_same_pairs(fdrbench.link(*hostile, "fastlink"), rscript(small, code))


def test_fastlink_on_identical_files_empty_fields_and_no_links(need, small):
    need("fastlink")
    linker = isolated_linker(make_linker("fastlink", small.fields, {}, 0), "fastlink", None)
    same = linker(small.a, small.a)
    assert same["a_row"].is_unique
    assert (same["a_row"] == same["b_row"]).mean() > 0.95
    assert len(linker(small.a.assign(town=np.nan), small.b)) > 40
    weak = fdrbench.link(small.a, small.b, "sex,town", "fastlink", linker_options={"min_probability": 1})
    assert weak.empty


def test_brl_gives_the_packages_links_with_either_file_larger(need, small, rscript):
    need("brl")
    code = """
        chain <- BRL::bipartiteGibbs(BRL::compareRecords(b, a, names(a), types = c("lv", "lv", "nu", "bi", "bi"),
          breaks = list(lv = c(0, 0.25, 0.5), nu = c(0, 1))), seed = seed)$Z[, -(1:100)]
        best <- BRL::linkRecords(chain, nrow(b))
        pairs <- data.frame(seq_along(best), best, rowMeans(chain == best))[best <= nrow(b), ]
    """
    expected, options = rscript(small, code), {"min_probability": 0.5001}
    assert_same_pairs(fdrbench.link(small.a, small.b, small.fields, "brl", linker_options=options), expected)
    exchanged = fdrbench.link(small.b, small.a, small.fields, "brl", linker_options=options)
    assert_same_pairs(exchanged[["b_row", "a_row", "probability"]], expected)


def test_brl_follows_the_seed_and_copes_with_an_empty_field(need, small):
    need("brl")
    linkers = (isolated_linker(make_linker("brl", small.fields, {}, seed), "brl", None) for seed in (1, 2))
    first, second = (linker(small.a.assign(town=np.nan), small.b) for linker in linkers)
    assert len(first) > 40
    assert not first.equals(second)


@pytest.mark.parametrize("name", ["fastlink", "brl"])
def test_too_many_pairs_are_refused(need, name):
    need(name)
    frame = pd.DataFrame({"x": range(300_000)})
    with pytest.raises(fdrbench.InputError, match="90,000,000,000 pairs"):
        make_linker(name, [fdrbench.Field("x")], {}, 0)(frame, frame)


@pytest.fixture
def tiny(need):
    need("flexrl")
    return fdrbench.simulate("weak", size_a=12, size_b=16, errors=0, missing=0.03, power=0.3)


def test_flexrl_conforms(tiny):
    check_linker("flexrl", QUICK_FLEXRL, tiny)


def test_flexrl_gives_the_packages_pairs_on_shuffled_rows(tiny, rscript):
    files = Files(tiny.a.drop(columns="id"), tiny.b.drop(columns="id"), tiny.fields)
    code = """
        i <- sample.int(nrow(a)); j <- sample.int(nrow(b)); sizes <- c(); config <- list()
        for (name in names(a)) {
          values <- unique(na.omit(c(a[[name]], b[[name]])))
          a[[name]] <- match(a[[name]], values, 0); b[[name]] <- match(b[[name]], values, 0)
          sizes[name] <- length(values); config[[name]] <- list(stable = TRUE)
        }
        data <- list(A = cbind(a[i, ], source = "A"), B = cbind(b[j, ], source = "B"), Nvalues = sizes,
          PIVs_config = config, controlOnMistakes = sizes > 0, sameMistakes = TRUE,
          phiMistakesAFixed = FALSE, phiMistakesBFixed = FALSE)
        delta <- FlexRL::stEM(data, 4, 2, 4, 2, musicOn = FALSE)$Delta
        pairs <- data.frame(i[delta$i], j[delta$j], delta$x)[delta$x >= 0.1, ]
    """
    links = fdrbench.link(tiny.a, tiny.b, tiny.fields, "flexrl", linker_options=QUICK_FLEXRL)
    assert_same_pairs(links, rscript(files, code))


def decoys(frame, synthesiser, **options):
    files = Files(frame, frame, tuple(map(fdrbench.Field, frame)))
    return DecoySource(files, Settings(synthesiser=synthesiser, synthesiser_options=options, decoy_ratio=1))


@pytest.mark.parametrize("name", ["synthpop", "r-arf"])
def test_synthesisers_take_one_column_and_never_invent_a_number(need, name):
    need(name)
    frame = pd.DataFrame({"code": np.arange(200) % 70 * 1000})
    assert decoys(frame, name).draw(0).records["code"].isin(frame["code"]).all()


def test_cart_matches_synthpop_in_distribution(need):
    need("synthpop")
    frame = fdrbench.simulate("weak", size_a=10, size_b=3000, dependence=0.8, missing=0).b
    frame = frame[["sex", "education", "marital_status", "occupation"]]

    def draw(synthesiser, repeats, **options):
        source = decoys(frame, synthesiser, **options)
        return pd.concat(source.draw(repeat).records for repeat in repeats)

    def distance(first, second):
        """The mean total variation distance between their two-way tables."""
        tables = [[each.value_counts(list(pair), True) for each in (first, second)] for pair in combinations(frame, 2)]
        return np.mean([one.sub(other, fill_value=0).abs().sum() / 2 for one, other in tables])

    theirs = draw("synthpop", range(3), leaf_size=5)
    noise = distance(draw("synthpop", range(3, 6), leaf_size=5), theirs)
    assert distance(draw("cart", range(3), leaf_size=5), theirs) < 1.3 * noise
    assert distance(draw("marginal", range(3)), theirs) > 1.5 * noise


@pytest.mark.parametrize("method", ["jaro", "dl", "lv"])
def test_fastlink_with_each_string_method(need, small, method):
    need("fastlink")
    assert len(fdrbench.link(small.a, small.b, small.fields, "fastlink", linker_options={"string_method": method})) > 40


def test_fastlink_on_one_name(need):
    need("fastlink")
    files = fdrbench.simulate("names", size_a=150, size_b=200, power=3, seed=3)
    links = fdrbench.link(files.a, files.b, "surname:name", "fastlink", linker_options={"min_probability": 0.01})
    assert len(links) > 40


def test_fastlinks_random_tie_breaks_are_no_disturbance(need):
    need("fastlink")
    files = fdrbench.simulate("weak", size_a=1000, size_b=1200, power=0.1)
    assert fdrbench.estimate(files.a, files.b, files.fields, "fastlink", repeats=2).headline["disturbance"] < 0.1


def test_flexrl_refuses_one_field(tiny):
    with pytest.raises(fdrbench.InputError, match="one field"):
        fdrbench.link(tiny.a, tiny.b, "sex", "flexrl")
